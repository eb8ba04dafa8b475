// The second blend source becomes the second target.
//! dual_source = true
//! webgl_lacks = "SwiftShader has no dual-source blending"
#version 460

layout(location = 0) in vec4 ramp;
layout(location = 0, index = 1) out vec4 factor;
layout(location = 0, index = 0) out vec4 color;

void main() {
    color = ramp;
    factor = 1.0 - ramp.wzyx;
}
