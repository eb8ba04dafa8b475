// Functions that HLSL has only for floats keep the precision of doubles.
//! glslang_lacks = "asuint of a double"
//! opengl_es.refused = "64-bit"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void put(dvec2 value) { put(uvec4(unpackDouble2x32(value.x), unpackDouble2x32(value.y))); }

void main() {
    dvec2 a = dvec2(some_floats(0).xy) * 1073741824.0lf + dvec2(some_floats(0).zw);
    dvec2 b = dvec2(some_floats(1).xy);
    put(floor(a));
    put(ceil(a));
    // On some processors lavapipe leaves doubles above 2^24 as they are in these two.
    put(trunc(a / 256.0lf));
    put(roundEven(a / 256.0lf));
    put(fract(a));
    put(sign(a) + step(a, b));
    put(dvec2(dot(b, dvec2(1073741824.0lf, 1.0lf)), clamp(a.x, -1.0e9lf, 1.0e9lf)));
    put_near(vec4((sqrt(abs(b)) * sqrt(abs(b)) - abs(b)) * 1.0e8lf, 0.0, 0.0));
}
