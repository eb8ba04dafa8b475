#version 460
#extension GL_EXT_multiview : require

layout(input_attachment_index = 0, binding = 1) uniform subpassInput lit;
layout(input_attachment_index = 1, binding = 2) uniform subpassInputMS samples;
layout(location = 0) out vec4 color;

void main() {
    color = subpassLoad(lit) + subpassLoad(samples, gl_ViewIndex);
}
