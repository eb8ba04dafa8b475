// Loads, stores and sizes of each kind of storage image. A storage cube becomes an array.
//! opengl_es.refused = "reading and writing one image"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 4, rgba32f) uniform image2D picture;
layout(binding = 5, r32i) uniform iimage3D volume;
layout(binding = 6, rg32ui) uniform uimage1DArray lines;
layout(binding = 7, rgba32f) uniform imageCube cube;
layout(binding = 8, r32f) uniform imageCubeArray cubes;
layout(binding = 9, rgba32ui) uniform uimageBuffer texels;

void main() {
    int me = int(gl_LocalInvocationIndex);
    ivec2 at = ivec2(me % 4, me / 4);
    put(imageLoad(picture, at));
    put(imageLoad(volume, ivec3(at, 1)));
    put(imageLoad(lines, at));
    put(imageLoad(cube, ivec3(at, me % 6)));
    put(imageLoad(texels, me));
    put(ivec4(imageSize(picture), imageSize(cube)));
    put(ivec4(imageSize(cubes), imageSize(texels)));
    imageStore(picture, at, some_floats(0));
    imageStore(volume, ivec3(at, 2), ivec4(some_bits(0)));
    imageStore(lines, at, some_bits(1));
    imageStore(cubes, ivec3(at, me % 12), some_floats(1));
    imageStore(texels, me, some_bits(2));
}
