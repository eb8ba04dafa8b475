// Isolines: the first level counts the lines, the second their segments.
//! # Only with several samples does OpenGL draw lines as rectangles, as lavapipe does.
//! samples = 4
//! opengl_es.not_run = "Mesa 22 rasterises lines differently"
#version 460

layout(vertices = 3) out;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelOuter[0] = 3.0;
    gl_TessLevelOuter[1] = 6.0;
}
