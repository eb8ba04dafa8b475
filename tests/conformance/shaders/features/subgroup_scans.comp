// The scans that HLSL has no intrinsic for, with their identities.
//! model = "6.0"
//! opengl.not_run = "llvmpipe lacks the extension"
//! opengl_es.not_run = "llvmpipe lacks the extension"
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    uvec4 a = some_bits(0);
    ivec4 i = ivec4(a);
    vec4 f = some_floats(0);
    put(subgroupInclusiveMin(i));
    put(subgroupExclusiveMax(i));
    put(subgroupExclusiveMin(a));
    put(subgroupExclusiveMin(f));
    put(uvec4(subgroupExclusiveAnd(a.x), subgroupInclusiveOr(a.y), subgroupExclusiveXor(a.z), subgroupInclusiveAnd(f.x > 0.0)));
    if (f.w > 0.0) {
        put(subgroupInclusiveMax(f));
    }
}
