// Barriers whose control flow is uniform, but not by any rule of WGSL.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

shared uint tile[16];
shared uint rounds;

uint neighbour(uint own) {
    tile[gl_LocalInvocationIndex] = own;
    barrier();
    uint other = tile[(gl_LocalInvocationIndex + 1u) % 16u];
    barrier();
    return other;
}

void main() {
    if (gl_LocalInvocationIndex > 16u) return;
    if (gl_LocalInvocationIndex == 0u) rounds = 3u;
    barrier();
    uint value = some_bits(0u).x;
    for (uint round = gl_LocalInvocationIndex / 16u; round < rounds; round++) {
        value = value * 3u + neighbour(value);
        put(uvec4(value));
    }
}
