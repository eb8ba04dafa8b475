// Keywords, type names and intrinsics of the targets are ordinary names in the source.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

struct Texture2D { float register; uint packoffset; };
layout(binding = 4) uniform cbuffer { vec4 float4; Texture2D SamplerState; } matrix;

struct center { float wchar_t; };

float lerp(float frac, float mul) { return frac - mul; }
float saturate(float vector) { return vector * 2.0; }
uint asuint(uint select) { return select + 1u; }

void main() {
    vec4 groupshared = some_floats(0);
    float rsqrt = inversesqrt(abs(groupshared.x));
    float linear = mix(lerp(groupshared.y, rsqrt), saturate(groupshared.z), fract(groupshared.w));
    uint kernel = asuint(floatBitsToUint(matrix.SamplerState.register));
    uint device = matrix.SamplerState.packoffset, float2x2 = kernel ^ device, NULL = 3u, technique = 4u;
    center middle = center(linear);
    put_near(matrix.float4 * middle.wchar_t);
    put(uvec4(kernel, float2x2, NULL, technique));
}
