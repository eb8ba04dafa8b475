// A lower bound on the level of detail.
//! glslang_lacks = "the clamp argument of Sample"
//! opengl_es.refused = "level of detail"
//! opengl.not_run = "llvmpipe lacks the extension"
#version 460
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D picture;

void main() {
    color = textureClampARB(picture, ramp.xy, 1.5) + textureOffsetClampARB(picture, ramp.zw, ivec2(1, 2), 1.0, 0.5)
        + textureGradClampARB(picture, ramp.yx, wave.xy * 0.01, wave.zw * 0.01, ramp.z * 2.0);
}
