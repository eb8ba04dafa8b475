// Arrays of blocks pass through tessellation and geometry, beside a block for the patch.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(location = 0) out Vertex { vec4 at; vec4 ramp; } vertex;

void main() {
    vertex.at = corner(gl_VertexIndex);
    vertex.ramp = tint(gl_VertexIndex);
}
