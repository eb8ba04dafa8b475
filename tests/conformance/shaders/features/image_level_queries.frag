// The level of detail, clamped and not.
//! opengl_es.refused = "level of detail"
//! opengl.not_run = "llvmpipe and lavapipe estimate the level in a cube map differently"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform samplerCube cube;

void main() {
    color = vec4(textureQueryLod(picture, ramp.xy * 80.0), textureQueryLod(cube, wave.xyz));
}
