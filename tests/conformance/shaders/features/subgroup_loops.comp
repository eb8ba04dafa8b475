// A subgroup operation stays in the iteration, and under the condition, where it was written.
//! model = "6.0"
//! opengl.not_run = "llvmpipe lacks the extension"
//! opengl_es.not_run = "llvmpipe lacks the extension"
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    uint key = some_bits(0).x % 3u;
    uint everyone = subgroupAdd(key + 1u);
    if (key == 1u) {
        put(uvec4(everyone));
    }
    uint peers = 0u;
    for (uint round = 0u; round < 3u; round++) {
        if (key == round) {
            peers = subgroupBallotBitCount(subgroupBallot(true));
        }
    }
    put(uvec4(peers));
}
