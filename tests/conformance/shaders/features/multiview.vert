// Both stages see the view's index.
//! model = "6.1"
//! layers = 2
//! multiview = true
//! opengl_es.not_run = "Mesa 22 lacks the extension"
#version 460
#extension GL_EXT_multiview : require
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(location = 0) out vec4 ramp;

void main() {
    gl_Position = corner(gl_VertexIndex) + vec4(0.3 * float(gl_ViewIndex), 0.0, 0.0, 0.0);
    ramp = tint(gl_VertexIndex);
}
