#version 460

layout(quads, fractional_odd_spacing, ccw) in;

layout(location = 0) in vec4 tints[];
layout(location = 1) patch in vec4 mean;
layout(location = 2) patch in float weights[2];
layout(location = 4) in float pairs[][2];
layout(location = 0) out vec4 ramp;

void main() {
    vec2 at = gl_TessCoord.xy;
    gl_Position = mix(mix(gl_in[0].gl_Position, gl_in[1].gl_Position, at.x), mix(gl_in[2].gl_Position, gl_in[3].gl_Position, at.x), at.y);
    ramp = tints[3] * at.x * at.x * weights[0] + mean * at.y * at.y * weights[1];
    ramp += vec4(gl_TessLevelOuter[2], gl_TessLevelInner[1], pairs[3][0], pairs[1][1]);
}
