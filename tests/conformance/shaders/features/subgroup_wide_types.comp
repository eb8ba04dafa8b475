// Subgroup operations on booleans and on 8-, 16- and 64-bit types.
//! model = "6.2"
//! opengl.refused = "64-bit integer"
//! opengl_es.refused = "64-bit integer"
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    uvec4 a = some_bits(0);
    uint64_t wide = packUint2x32(a.xy);
    put(uvec4(unpackUint2x32(subgroupAdd(wide)), unpackUint2x32(subgroupShuffleXor(wide, 1u))));
    put(ivec4(subgroupMin(int16_t(a.x)), subgroupInclusiveAdd(uint16_t(a.y)), subgroupAdd(uint8_t(a.z)), subgroupExclusiveMin(int8_t(a.w))));
    put(subgroupShuffleXor(bvec4(a & 8u), 2u));
    put(uvec4(unpackDouble2x32(subgroupMax(double(some_floats(0).x))), subgroupAllEqual(wide), subgroupOr(a.x == 0u)));
}
