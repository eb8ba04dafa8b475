// Swaps and broadcasts within quads.
//! model = "6.0"
//! opengl.not_run = "llvmpipe lacks the extension"
//! opengl_es.not_run = "llvmpipe lacks the extension"
#version 460
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    uvec4 a = some_bits(0);
    put(subgroupQuadSwapHorizontal(a));
    put(subgroupQuadSwapVertical(some_floats(0)));
    put(subgroupQuadSwapDiagonal(ivec4(a)));
    put(subgroupQuadBroadcast(a, 2u));
}
