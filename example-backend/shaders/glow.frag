#version 450

layout(constant_id = 0) const float GAIN = 1.0;

layout(location = 0) in vec2 uv;
layout(location = 0) out float glow;

void main() {
    glow = clamp(dot(uv, uv) * GAIN, 0.0, 1.0);
}
