// Multisampled storage images.
//! model = "6.7"
//! hlsl_not_run = "DXC's SPIR-V back end lacks RWTexture2DMS"
//! dxil = ["dx.op.textureStoreSample"]
//! opengl_es.refused = "multisampled storage image"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 4, rgba32f) uniform image2DMS picture;

void main() {
    int me = int(gl_LocalInvocationIndex);
    put(imageLoad(picture, ivec2(me / 4, 0), me % 4));
    imageStore(picture, ivec2(me / 4, 1), me % 4, some_floats(0) * float(imageSamples(picture)));
}
