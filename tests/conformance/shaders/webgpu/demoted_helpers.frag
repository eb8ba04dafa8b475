// A demoted invocation still feeds derivatives, and writes nothing more.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 2) buffer Counts { uint before; uint after; };

void main() {
    atomicAdd(before, 1u);
    if (ramp.x > 0.3) demote;
    atomicAdd(after, 1u);
    color = dFdxFine(wave * wave) + ramp;
}
