#version 460

layout(triangles) in;
layout(location = 0) in Vertex { vec4 at; vec4 ramp; } before[];
layout(location = 2) patch in Shared { float gain; float bias; } whole;
layout(location = 0) out Vertex { vec4 at; vec4 ramp; } after;

void main() {
    after.at = mat3x4(before[0].at, before[1].at, before[2].at) * gl_TessCoord;
    after.ramp = mat3x4(before[0].ramp, before[1].ramp, before[2].ramp) * gl_TessCoord * whole.gain + whole.bias;
}
