#version 450

layout(location = 0) in vec4 place;
layout(location = 0) out vec2 uv;
layout(location = 1) out float depth;

void main() {
    uv = place.xy;
    depth = place.z;
    gl_Position = place;
}
