// Shades the cases that have no fragment shader of their own, so that winding shows. Only OpenGL runs a translation of it.
#version 460

layout(location = 0) in vec4 ramp;
layout(location = 0) out vec4 color;

void main() {
    color = gl_FrontFacing ? ramp : -ramp;
}
