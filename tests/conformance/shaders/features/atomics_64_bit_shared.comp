// 64-bit atomics on shared memory.
//! model = "6.6"
//! opengl.refused = "atomic on u64"
//! opengl_es.refused = "atomic on u64"
#version 460
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

shared uint64_t total;
shared int64_t highest;

void main() {
    if (gl_LocalInvocationIndex == 0u) {
        total = 0ul;
        highest = -1l;
    }
    barrier();
    atomicAdd(total, packUint2x32(some_bits(0).xy));
    atomicMax(highest, packInt2x32(ivec2(some_bits(0).zw)));
    barrier();
    put(uvec4(unpackUint2x32(total), unpackInt2x32(highest)));
}
