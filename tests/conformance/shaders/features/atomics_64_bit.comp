// 64-bit atomics on a buffer.
//! model = "6.6"
//! hlsl_not_run = "DXC's SPIR-V back end has no 64-bit atomics on byte-address buffers"
//! dxil = ["dx.op.atomicBinOp.i64", "dx.op.atomicCompareExchange.i64"]
//! opengl.refused = "atomic on u64"
//! opengl_es.refused = "atomic on u64"
#version 460
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 4) buffer Cells { uint64_t total; int64_t lowest; uint64_t own[]; };

void main() {
    uint me = gl_LocalInvocationIndex;
    uint64_t a = packUint2x32(some_bits(0).xy);
    atomicAdd(total, a);
    atomicMin(lowest, int64_t(a));
    put(uvec4(unpackUint2x32(atomicExchange(own[me], a)), unpackUint2x32(atomicCompSwap(own[me], a, 7ul))));
}
