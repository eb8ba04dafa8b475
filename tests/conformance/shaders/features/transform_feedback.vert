// Only desktop GLSL and SPIR-V have transform feedback. The others refuse it by name.
//! refused = "transform feedback"
//! opengl_es.refused = "transform feedback"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 16) out vec4 ramp;

void main() {
    gl_Position = corner(gl_VertexIndex);
    ramp = tint(gl_VertexIndex);
}
