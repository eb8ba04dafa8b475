#version 460

layout(location = 0) in vec4 unread;
layout(location = 1) in vec4 unwritten;
layout(location = 2) in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    color = tint;
}
