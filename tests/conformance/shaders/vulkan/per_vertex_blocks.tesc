#version 460

layout(vertices = 3) out;
layout(location = 0) in Vertex { vec4 at; vec4 ramp; } before[];
layout(location = 0) out Vertex { vec4 at; vec4 ramp; } after[];
layout(location = 2) patch out Shared { float gain; float bias; } whole;

void main() {
    after[gl_InvocationID].at = before[gl_InvocationID].at;
    after[gl_InvocationID].ramp = before[gl_InvocationID].ramp.yzxw;
    whole.gain = 0.5;
    whole.bias = 0.125;
    gl_TessLevelOuter = float[](2.0, 2.0, 2.0, 2.0);
    gl_TessLevelInner = float[](2.0, 2.0);
}
