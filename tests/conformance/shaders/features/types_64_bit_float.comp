// Doubles keep their precision through arithmetic and literals.
//! glslang_lacks = "asuint of a double"
//! opengl_es.refused = "64-bit"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void put(dvec2 value) { put(uvec4(unpackDouble2x32(value.x), unpackDouble2x32(value.y))); }

void main() {
    dvec2 a = dvec2(some_floats(0).xy), b = dvec2(some_floats(0).zw);
    put(a * b);
    put(a + 0.1lf);
    put(max(abs(a), b));
    put(dvec2(packDouble2x32(floatBitsToUint(some_floats(1).xy)), 1.0e300lf));
    put(ivec4(a * 1000.0lf, lessThan(a, b)));
    put_near(vec4(a / b, fma(a, b, a)));
}
