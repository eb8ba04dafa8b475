// A builtin, a member of a block and a struct are captured in three buffers.
//! not_run = "the scene has no transform feedback buffers"
#version 460

struct Pair { vec2 first; float second; };

layout(xfb_buffer = 0, xfb_stride = 32) out gl_PerVertex { layout(xfb_offset = 16) vec4 gl_Position; };
layout(location = 0, xfb_buffer = 1, xfb_stride = 12) out Block { float lost; layout(xfb_offset = 4) vec2 kept; } block;
layout(location = 2, xfb_buffer = 2, xfb_stride = 20, xfb_offset = 8) out Pair pair;

void main() {
    gl_Position = vec4(gl_VertexIndex);
    block.lost = 1.0;
    block.kept = vec2(2.0);
    pair = Pair(vec2(3.0), 4.0);
}
