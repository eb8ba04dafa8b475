// Without linking, the stages agree on slots, and link although a block's name has other members in
// each, and the fragment shader skips a varying.
//! unlinked = true
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(set = 0, binding = 1) uniform Data { mat4 turn; } data;
layout(set = 1, binding = 0) uniform Shared { vec4 first; mediump vec4 second; } both;
layout(set = 1, binding = 1) uniform mediump sampler2D map;
layout(push_constant) uniform Push { vec4 tint; } push;

layout(location = 0) out vec3 skipped;
layout(location = 1) out vec4 ramp;
layout(location = 3) out ivec2 whole;

void main() {
    gl_Position = corner(gl_VertexIndex);
    skipped = both.second.xyz;
    ramp = data.turn * tint(gl_VertexIndex) + both.first + push.tint + texelFetch(map, ivec2(3), 0);
    whole = ivec2(7, -2);
}
