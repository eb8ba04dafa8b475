// Push constants as immediates.
//! options.immediates = true
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(push_constant) uniform Push { layout(offset = 4) float gain; vec2 shift; layout(row_major) mat2 turn; } push;

void main() {
    put_near(vec4(push.turn * some_floats(0u).xy + push.shift, push.gain, 0.0));
}
