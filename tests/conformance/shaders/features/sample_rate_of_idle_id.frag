// A shader that uses the sample index, even idly, runs for each sample.
//! samples = 4
#version 460

layout(location = 0) out vec4 color;
layout(binding = 4) buffer Runs { uint runs; };

void main() {
    int unused = gl_SampleID;
    atomicAdd(runs, 1u);
    color = vec4(1.0);
}
