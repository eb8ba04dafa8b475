// Storage buffers at one binding are one resource, even if only some are writable or arrays.
//! glslang_lacks = "methods of an element of an array of buffers"
//! model = "5.1"
//! hlsl = ["RWByteAddressBuffer seen : register(u4, space0)", "RWByteAddressBuffer many[2] : register(u6, space0)"]
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 4) readonly coherent buffer Seen { vec4 vectors[]; } seen;
layout(binding = 4) coherent buffer Written { uint words[]; } written;
layout(binding = 6) buffer One { uint count; uint rest[]; } one;
layout(binding = 6) buffer Many { uvec2 pairs[]; } many[2];

void main() {
    uint me = gl_LocalInvocationIndex;
    put(seen.vectors[me]);
    written.words[256u + me] = me;

    atomicAdd(one.count, me);
    put(uvec4(many[0].pairs[1u + me], many[1].pairs[me]));
    put(uvec4(one.rest[me + 1u], one.rest.length(), seen.vectors.length(), written.words.length()));
}
