#version 460

layout(location = 0) in Shade { vec4 ramp; flat int corner; } shade;
layout(location = 0) out vec4 color;

void main() {
    color = shade.ramp * 0.5 * float(shade.corner);
}
