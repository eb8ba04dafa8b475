// Fetching texels and asking for sizes, levels and samples, of each kind of image.
//! opengl_es.refused = "a 1D image"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 4) uniform sampler2D picture;
layout(binding = 5) uniform isampler3D volume;
layout(binding = 6) uniform usampler1DArray lines;
layout(binding = 7) uniform samplerCubeArray cubes;
layout(binding = 8) uniform sampler2DMS samples;
layout(binding = 9) uniform sampler2DMSArray sample_layers;
layout(binding = 10) uniform samplerBuffer texels;

void main() {
    ivec4 at = ivec4(some_bits(0) % 2u);
    int me = int(gl_LocalInvocationIndex);
    put(texelFetch(picture, at.xy, at.z));
    put(texelFetchOffset(picture, at.xy, 0, ivec2(3, 1)));
    put(texelFetch(volume, at.xyz, at.w));
    put(texelFetch(lines, at.xy + 1, 1));
    put(texelFetch(samples, at.xy, me % 4));
    put(texelFetch(sample_layers, at.xyz, me % 4));
    put(texelFetch(texels, me));
    put(ivec4(textureSize(picture, 1), textureSize(lines, 2)));
    put(ivec4(textureSize(volume, 1), textureQueryLevels(picture)));
    put(ivec4(textureSize(cubes, 0), textureSize(texels)));
    put(ivec4(textureSize(sample_layers), textureSamples(samples)));
}
