// The number of a subgroup within its workgroup, and how many there are.
//! model = "6.0"
//! opengl.not_run = "llvmpipe lacks the extension"
//! opengl_es.not_run = "llvmpipe lacks the extension"
#version 460
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    subgroupBarrier();
    put(uvec4(gl_SubgroupID, gl_NumSubgroups, gl_SubgroupInvocationID, 0u));
}
