// Gathers of each channel, with constant, variable and separate offsets.
//! targets = 4
//! comparison_samplers = [2]
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform usampler2DArray labels;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3) uniform samplerCube cube;
layout(location = 1) out vec4 shifted;
layout(location = 2) out vec4 scattered;
layout(location = 3) out vec4 compared;

void main() {
    const ivec2 offsets[4] = ivec2[](ivec2(0, 1), ivec2(-2, 3), ivec2(3, -1), ivec2(2, 2));
    // Lavapipe gathers 1 from every image of integers.
    color = textureGather(picture, ramp.xy, 1) + textureGather(cube, wave.xyz, 3) + vec4(min(textureGather(labels, ramp.xyz, 2), 1u));
    shifted = textureGatherOffset(picture, ramp.xy, ivec2(2, -1)) + 2.0 * textureGatherOffset(picture, ramp.xy, whole.yz, 2);
    scattered = textureGatherOffsets(picture, ramp.xy, offsets, 3);
    compared = textureGatherOffset(shadow, ramp.xy, ramp.z, ivec2(1, 2)) + 2.0 * textureGatherOffsets(shadow, ramp.xy, ramp.w, offsets);
}
