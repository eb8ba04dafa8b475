// Halves and shorts between two stages.
//! model = "6.2"
//! tolerance = 0.01
//! opengl.not_run = "lavapipe interpolates halves wrongly"
//! opengl_es.not_run = "lavapipe interpolates halves wrongly"
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(location = 0) out f16vec3 ramp;
layout(location = 1) flat out int16_t label;

void main() {
    gl_Position = corner(gl_VertexIndex);
    ramp = f16vec3(tint(gl_VertexIndex));
    label = int16_t(gl_VertexIndex - 300);
}
