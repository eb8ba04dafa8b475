// Reductions within clusters.
//! model = "6.0"
//! opengl.not_run = "llvmpipe lacks the extension"
//! opengl_es.not_run = "llvmpipe lacks the extension"
#version 460
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    uvec4 a = some_bits(0);
    put(subgroupClusteredAdd(a, 4u));
    put(subgroupClusteredMin(ivec4(a), 2u));
    put(subgroupClusteredXor(a, 1u));
    put(subgroupClusteredMax(some_floats(0), 4u));
    if (some_floats(1).x > 0.0) {
        put(subgroupClusteredOr(a, 4u));
    }
}
