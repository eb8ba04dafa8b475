// Shuffles and rotations, whole and within clusters.
//! model = "6.0"
//! opengl.not_run = "llvmpipe lacks the extension"
//! opengl_es.not_run = "llvmpipe lacks the extension"
#version 460
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    uvec4 a = some_bits(0);
    uint lane = gl_SubgroupInvocationID;
    put(subgroupShuffle(a, a.x % 4u));
    put(subgroupShuffleXor(some_floats(0), 3u));
    uvec4 from_below = subgroupShuffleUp(a, 1u), from_above = subgroupShuffleDown(a, 2u);
    put(lane >= 1u ? from_below : uvec4(0u));
    put(lane + 2u < gl_SubgroupSize ? from_above : uvec4(0u));
    put(subgroupRotate(a, 3u));
    put(subgroupClusteredRotate(a, 1u, 4u));
}
