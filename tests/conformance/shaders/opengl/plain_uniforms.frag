#version 460

layout(binding = 0) uniform Look { layout(offset = 12) float gain; } look;
layout(push_constant) uniform Push { float weights[6]; uint bits; } push;

layout(location = 0) in vec4 ramp;
layout(location = 0) out vec4 color;

void main() {
    color = ramp * look.gain + push.weights[int(gl_FragCoord.x) % 6] + float(push.bits >> 28);
}
