// Triangles with adjacency become lines.
//! topology = "triangles_with_adjacency"
//! vertices = 6
//! # Only with several samples does OpenGL draw lines as rectangles, as lavapipe does.
//! samples = 4
//! opengl_es.not_run = "Mesa 22 rasterises lines differently"
#version 460

layout(triangles_adjacency) in;
layout(line_strip, max_vertices = 6) out;
layout(location = 0) in vec4 ramps[];
layout(location = 0) out vec4 ramp;

void main() {
    for (int i = 0; i < 6; i++) {
        gl_Position = gl_in[i].gl_Position * vec4(vec2(1.0 - 0.13 * float(i)), 1.0, 1.0);
        ramp = ramps[i];
        EmitVertex();
    }
}
