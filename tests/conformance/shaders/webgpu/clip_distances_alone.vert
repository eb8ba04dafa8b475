// Clip distances that no fragment shader reads, and a point size.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(location = 0) out vec4 ramp;

void main() {
    gl_Position = corner(gl_VertexIndex);
    gl_PointSize = 1.0;
    gl_ClipDistance[0] = gl_Position.x + 0.51;
    gl_ClipDistance[1] = 0.77 - gl_Position.y;
    ramp = tint(gl_VertexIndex);
}
