// Direct3D wants a vertex type with members, and a store to each system value.
//! not_run = "it draws nothing"
//! unlinked = true
#version 460

layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(constant_id = 0) const bool SHOWS_CORNER = false;
layout(constant_id = 1) const int COPIES = 0;

void main() {
    for (int i = 0; i < COPIES; i++) {
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
    if (SHOWS_CORNER) {
        gl_Position = gl_in[0].gl_Position;
        EmitVertex();
    }
}
