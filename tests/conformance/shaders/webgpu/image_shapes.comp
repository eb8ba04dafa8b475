// The shapes that WebGPU lacks, and storage images without a format.
#version 460
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 4) uniform sampler1DArray rows;
layout(binding = 5) uniform sampler1D row;
layout(binding = 6) uniform samplerBuffer texels;
layout(binding = 7, r32ui) uniform uimageBuffer words;
layout(binding = 8) writeonly uniform imageCube faces;
layout(binding = 9) readonly uniform image2D source;
layout(binding = 10) uniform usampler3D volume;

void main() {
    int own = int(gl_LocalInvocationIndex);
    vec4 at = some_floats(0u);
    put_near(textureLod(rows, at.xy, 1.0));
    put_near(textureLod(row, at.z, 2.0));
    put(texelFetch(texels, own * 97));
    put(texelFetch(volume, ivec3(own, 3, own % 4), 1));
    put(imageLoad(source, ivec2(own, 7)));
    put(ivec4(textureSize(rows, 1), textureSize(row, 0), textureSize(texels)));
    put(ivec4(imageSize(faces), imageSize(words), textureQueryLevels(volume)));
    imageStore(words, own * 131, imageLoad(words, own * 131) + 1u);
    imageStore(faces, ivec3(own, 2, own % 6), at);
}
