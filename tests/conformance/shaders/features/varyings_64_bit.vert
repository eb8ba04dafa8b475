// Doubles and 64-bit integers travel in 32-bit lanes, over two locations where they need them.
//! model = "6.0"
//! opengl_es.refused = "64-bit"
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(location = 0) flat out dvec3 precise_position;
layout(location = 2) flat out uint64_t id;
layout(location = 3) out vec4 ramp;

void main() {
    gl_Position = corner(gl_VertexIndex);
    precise_position = dvec3(tint(gl_VertexIndex)) + 1.0e10lf;
    id = 0x500000007ul + uint64_t(gl_VertexIndex);
    ramp = tint(gl_VertexIndex);
}
