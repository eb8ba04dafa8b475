// Derivatives of each precision stay outside the branch that uses them.
//! targets = 2
//! opengl_es.refused = "a fine derivative"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(location = 1) out vec4 widths;

void main() {
    vec2 curve = ramp.xy * wave.zw * 50.0;
    color = vec4(dFdxFine(curve), dFdyFine(curve));
    vec4 width = vec4(fwidthFine(curve.x), fwidthCoarse(gl_FragCoord.y), dFdx(gl_FragCoord.x), dFdyCoarse(gl_FragCoord.y));
    widths = vec4(0.5);
    if (int(gl_FragCoord.x) % 2 == 0) {
        widths = width;
    }
}
