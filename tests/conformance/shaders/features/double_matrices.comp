// Products of double matrices and vectors. The values are whole, so every order of sums is exact.
//! glslang_lacks = "asuint of a double"
//! opengl_es.refused = "64-bit"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void put(dvec2 value) { put(uvec4(unpackDouble2x32(value.x), unpackDouble2x32(value.y))); }

void main() {
    dmat2 m = dmat2(dvec4(floor(some_floats(0) * 1.0e4)));
    dvec2 v = dvec2(floor(some_floats(1).xy * 1.0e4));
    put(m * v);
    put(v * transpose(m * m));
    put(outerProduct(v, m[1])[0]);
    put(dvec2(determinant(m), mod(v.x + 0.5lf, 8.0lf)));
    put(mix(v, m[0], 0.5lf));
}
