// Drawn for a window, the picture is Vulkan's with its rows reversed.
//! for_window = true
//! targets = 2
//! options.flip-y = true
//! options.flip-frag-coord = true
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(location = 1) out vec4 slopes;

void main() {
    color = gl_FrontFacing ? gl_FragCoord : -gl_FragCoord;
    vec2 at = gl_FragCoord.xy;
    slopes = vec4(dFdx(at.x), dFdy(at.y), dFdy(3.0 * at.x - 2.0 * at.y), fwidth(at.y));
}
