// Counted loops whose step is zero compile, although DXC refuses a loop that it finds endless.
// So does a division by that step.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(constant_id = 0) const uint TILE = 2;
const uint STEP = TILE / 4;

struct Cursor { uint at; uint seen; };

void advance(inout uint i) {
    i = i + STEP + STEP;
}

void main() {
    put(some_bits(0));
    if (some_floats(0).x > 100.0) {
        for (uint i = 0; i < 8; i += STEP) {
            exact[i] = bits[i];
        }
    }
    if (some_floats(0).y > 100.0) {
        for (uint i = gl_LocalInvocationIndex & 3; i < 8; i += STEP * gl_WorkGroupSize.x) {
            exact[i] += bits[i];
        }
    }
    if (some_floats(0).z > 100.0) {
        for (uint i = 0; i < 8; advance(i)) {
            exact[i] += bits[i] / STEP;
        }
    }
    if (some_floats(0).w > 100.0) {
        for (Cursor cursor = Cursor(0, 0); cursor.at < 8; cursor.at += STEP) {
            exact[cursor.seen++] = bits[cursor.at];
        }
    }
}
