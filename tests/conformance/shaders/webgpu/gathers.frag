// Gathers with each kind of offset, of integers, and of an image that is also compared.
//! targets = 4
//! comparison_samplers = [3]
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform usampler2DArray labels;
layout(binding = 2) uniform texture2D depths;
layout(binding = 3) uniform samplerShadow comparer;
layout(binding = 4) uniform sampler plain;
layout(location = 1) out vec4 shifted;
layout(location = 2) out vec4 compared;
layout(location = 3) out vec4 counted;

void main() {
    const ivec2 offsets[4] = ivec2[](ivec2(0, 1), ivec2(-2, 3), ivec2(13, -1), ivec2(2, 2));
    color = textureGather(picture, ramp.xy, 1) + 2.0 * textureGatherOffsets(picture, ramp.xy, offsets, 3);
    shifted = textureGatherOffset(picture, ramp.xy, whole.yz, 2);
    compared = textureGatherOffsets(sampler2DShadow(depths, comparer), ramp.xy, ramp.w, offsets);
    // Filtering makes no difference in the middle of a texel.
    compared += textureLod(sampler2D(depths, plain), gl_FragCoord.xy / 32.0, 0.0).x;
#ifdef REFERENCE
    const ivec2 corners[4] = ivec2[](ivec2(0, 1), ivec2(1, 1), ivec2(1, 0), ivec2(0, 0));
    for (int n = 0; n < 4; n++) {
        counted[n] = texelFetch(labels, ivec3((ivec2(gl_FragCoord.xy) + corners[n]) % 32, 2), 0).z % 7u;
    }
#else
    counted = textureGather(labels, vec3((gl_FragCoord.xy + 0.5) / 32.0, 1.8), 2) % 7u;
#endif
}
