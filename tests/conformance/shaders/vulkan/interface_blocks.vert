// Blocks and structs stay whole, so either stage links with the other's original.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

struct Pair { vec2 first; float second; };

layout(location = 0) out Running { vec4 ramp; flat int id; Pair pair; } running;
out Scattered { layout(location = 7, component = 1) vec2 late; layout(location = 5) noperspective float early; } scattered;
layout(location = 8) out Pair pairs[2];

void main() {
    gl_Position = corner(gl_VertexIndex);
    vec4 ramp = tint(gl_VertexIndex);
    running.ramp = ramp;
    running.id = 3;
    running.pair = Pair(ramp.zx, ramp.y);
    scattered.late = ramp.yz;
    scattered.early = ramp.x;
    pairs = Pair[](Pair(ramp.xy, 0.25), Pair(ramp.yx, 0.75));
}
