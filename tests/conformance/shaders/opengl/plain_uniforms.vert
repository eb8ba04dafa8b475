// Blocks as arrays of vec4 keep their bytes, in both stages.
//! options.plain-uniforms = true
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(binding = 0) uniform Look { vec3 shift; float gain; layout(row_major) mat3x2 turn; ivec2 steps[3]; } look;

layout(location = 0) out vec4 ramp;

void main() {
    gl_Position = corner(gl_VertexIndex);
    ramp = vec4(look.turn * look.shift, look.gain, float(look.steps[gl_VertexIndex].y & 0xff));
}
