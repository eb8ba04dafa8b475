// 64-bit integer arithmetic, literals and conversions.
//! model = "6.0"
//! opengl_es.refused = "64-bit"
//! opengl.glslang_lacks = "unpackUint2x32 before 450"
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void put(u64vec2 value) { put(uvec4(unpackUint2x32(value.x), unpackUint2x32(value.y))); }

void main() {
    u64vec2 a = u64vec2(packUint2x32(some_bits(0).xy), packUint2x32(some_bits(0).zw));
    u64vec2 b = u64vec2(some_bits(1).xy) * 0x100000001ul;
    i64vec2 i = i64vec2(a), j = i64vec2(ivec2(some_bits(1).zw));
    put(a * b + 0xfedcba9876543210ul);
    put(a / (b | 1ul));
    put(a % (b | 1ul));
    put(u64vec2(i >> (b & 63ul)));
    put(u64vec2(1ul) << (some_bits(2).xy & 63u));
    put(u64vec2(min(i, j) + abs(j) * sign(i)));
    put(u64vec2(j + (-9223372036854775807l - 1l)));
    put(bvec4(lessThan(i, j), lessThan(a, b)));
    // DXC's SPIR-V keeps only 32 bits of an integer that becomes a float.
    put_near(vec4(j, a >> 32));
    switch (int(a.x & 3ul)) {
    case 1:
        put(uvec4(a, j));
    }
}
