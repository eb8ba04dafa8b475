// The vertex shader picks a layer and a viewport, and the fragment shader reads both.
//! layers = 2
//! instances = 4
//! opengl_es.refused = "layer or viewport index"
#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(location = 0) out vec4 ramp;

void main() {
    gl_Position = corner(gl_VertexIndex);
    gl_Layer = gl_InstanceIndex / 2;
    gl_ViewportIndex = gl_InstanceIndex % 2;
    ramp = tint(gl_VertexIndex + gl_InstanceIndex);
}
