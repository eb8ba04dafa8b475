// 64-bit atomics on an image.
//! model = "6.6"
//! not_run = "the scene has only 32-bit formats"
//! dxil = ["dx.op.atomicBinOp.i64"]
//! opengl.refused = "atomic on u64"
//! opengl_es.refused = "atomic on u64"
#version 460
#extension GL_EXT_shader_image_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 4, r64ui) uniform u64image2D visibility;

void main() {
    imageAtomicMax(visibility, ivec2(gl_LocalInvocationIndex % 4u, 1), packUint2x32(some_bits(0).xy));
}
