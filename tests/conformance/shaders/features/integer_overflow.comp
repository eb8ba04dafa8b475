// Signed arithmetic wraps, although compilers for HLSL and MSL take its overflow as impossible.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

int scramble(int n) {
    n = n * n * 40961 + 977;
    return (n >> 7) ^ ((n * n) >> 19);
}

void main() {
    ivec4 v = ivec4(some_bits(0));
    put(ivec4(scramble(v.x), scramble(v.y & 0xFFFF), v.z * 6 / 3, -v.w / 2));
    put(bvec4(v.x + 9 < v.x, v.y - 9 > v.y, v.z * v.z < 0, -v.w < 0 && v.w < 0));
    put(abs(v) >> 30);

    int turns = 0;
    for (int i = 0x7FFFFFF0 + (v.x & 7); i > 0; i += 3) {
        turns++;
    }
    put(ivec4(turns));
}
