// Feeds the cases that have no vertex or mesh shader of their own. Only OpenGL runs a translation of it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(location = 0) out vec4 ramp;
layout(location = 1) out vec4 wave;
layout(location = 2) flat out ivec4 whole;

void main() {
    gl_Position = corner(gl_VertexIndex);
    ramp = tint(gl_VertexIndex * 2);
    wave = tint(gl_VertexIndex + 7) * 2.0 - 1.0;
    whole = ivec4(gl_VertexIndex, 1, -2, 3);
}
