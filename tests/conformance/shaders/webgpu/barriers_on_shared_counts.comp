// A loop with barriers, whose count one invocation tells the others.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

shared uint tile[16];
shared uint rounds;

void main() {
    if (gl_LocalInvocationIndex == 0u) rounds = 2u + some_bits(0u).x % 3u;
    barrier();
    uint value = some_bits(1u).x;
    for (uint round = 0u; round < rounds; round++) {
        tile[gl_LocalInvocationIndex] = value;
        barrier();
        value += tile[15u - gl_LocalInvocationIndex] * 7u;
        barrier();
    }
    put(uvec4(value));
}
