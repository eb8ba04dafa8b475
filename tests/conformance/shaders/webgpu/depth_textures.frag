// Comparisons in each shape that WGSL has, also where control flow diverges.
//! comparison_samplers = [0, 2, 4, 5]
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2DShadow flat_map;
layout(binding = 2) uniform sampler2DArrayShadow cascades;
layout(binding = 4) uniform samplerCubeShadow around;
layout(binding = 5) uniform sampler1DShadow row;

void main() {
    color = textureGatherOffset(flat_map, ramp.xy, ramp.z, ivec2(1, -2));
    color.x += textureProj(flat_map, vec4(ramp.xyz, 1.5)) + texture(row, ramp.xyz);
    color.y += texture(cascades, vec4(ramp.xy, 1.7, ramp.w));
    color.z += texture(around, vec4(wave.xyz, ramp.x));
    if (ramp.y > 0.5) color.w += textureLodOffset(flat_map, ramp.yxz, 0.0, ivec2(-8, 7));
}
