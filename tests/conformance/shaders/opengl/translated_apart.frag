#version 460

layout(set = 0, binding = 2) uniform Data { float gain; vec3 shift; } data;
layout(set = 1, binding = 0) uniform Shared { vec4 first; } both;
layout(set = 0, binding = 3) uniform sampler2D other;
layout(set = 1, binding = 1) uniform sampler2D map;
layout(push_constant) uniform Push { layout(offset = 20) float gain; } push;

layout(location = 1) in vec4 ramp;
layout(location = 3) flat in ivec2 whole;
layout(location = 0) out vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    color = ramp * data.gain + vec4(data.shift, push.gain) + both.first + vec4(whole, whole);
    color += texelFetch(map, at, 0) - texelFetch(other, at, 0);
}
