// Stages that declare the same varyings line up without being linked, whichever they use.
//! unlinked = true
#version 460

layout(location = 0) out vec4 unread;
layout(location = 1) out vec4 unwritten;
layout(location = 2) out vec4 tint;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(corner * 4.0 - 1.0, 0.5, 1.0);
    unread = corner.yxyx;
    tint = vec4(corner, 0.25, 1.0);
}
