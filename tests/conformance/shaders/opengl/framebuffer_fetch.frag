// The second triangle reads what the first has drawn.
//! instances = 2
//! options.framebuffer-fetch = true
//! opengl.glslang_lacks = "GL_EXT_shader_framebuffer_fetch"
//! opengl_es.glslang_lacks = "GL_EXT_shader_framebuffer_fetch"
//! webgl_lacks = "framebuffer fetch"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

#ifdef REFERENCE
void main() {
    color = ramp + 0.5 * ramp.wzyx;
}
#else
layout(input_attachment_index = 0, binding = 0) uniform subpassInput before;

void main() {
    color = ramp;
    color += 0.5 * subpassLoad(before).wzyx;
}
#endif
