// A shader that declares a `sample` input, even an unread one, runs for each sample.
//! samples = 4
#version 460

layout(location = 7) sample in vec4 unread;
layout(location = 0) out vec4 color;
layout(binding = 4) buffer Runs { uint runs; };

void main() {
    atomicAdd(runs, 1u);
    color = vec4(1.0);
}
