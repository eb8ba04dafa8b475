// Resources used inside an interlock become rasterizer-ordered views.
//! model = "5.1"
//! vertices = 9
//! hlsl = ["RasterizerOrderedTexture2D", "RasterizerOrderedByteAddressBuffer"]
//! glslang_lacks = "rasterizer-ordered views"
//! opengl_es.refused = "interlock"
//! opengl.not_run = "llvmpipe lacks the extension"
#version 460
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(pixel_interlock_ordered) in;
layout(binding = 0) coherent buffer History { int history[]; };
layout(binding = 2, r32f) coherent uniform image2D blended;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    beginInvocationInterlockARB();
    history[pixel.y * 32 + pixel.x] = history[pixel.y * 32 + pixel.x] * 3 + whole.x;
    if (pixel.x < 8 && pixel.y < 8) {
        imageStore(blended, pixel, imageLoad(blended, pixel) * 0.5 + float(whole.x));
    }
    endInvocationInterlockARB();
    color = ramp;
}
