#version 460

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in Vertex { vec4 at; vec4 ramp; } before[];
layout(location = 0) out Shade { vec4 ramp; flat int corner; } shade;

void main() {
    for (int i = 0; i < 3; i++) {
        gl_Position = before[i].at;
        shade.ramp = before[i].ramp;
        shade.corner = 2;
        EmitVertex();
    }
}
