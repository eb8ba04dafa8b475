// Reductions and scans, also where only some invocations are active.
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
    put(subgroupAdd(a) ^ subgroupMul(a | 1u));
    put(subgroupMin(i));
    put(subgroupMax(a));
    put(ivec4(subgroupAnd(i.x), subgroupOr(i.y), subgroupXor(i.z), subgroupXor(f.x > 0.0)));
    put(subgroupInclusiveAdd(i));
    put(subgroupExclusiveMul(a | 1u));
    put_near(subgroupExclusiveAdd(f) + subgroupMax(f));
    if (f.w > 0.0) {
        put(subgroupInclusiveAdd(a));
    }
}
