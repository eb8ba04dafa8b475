// Each view is an instance, and goes to a layer.
//! options.layered-multiview = true
#version 460
#extension GL_EXT_multiview : require

layout(binding = 0) uniform Eyes { mat4 projections[2]; };
layout(location = 0) in vec4 place;

void main() {
    gl_Position = projections[gl_ViewIndex] * (place + float(gl_InstanceIndex));
}
