// One struct is atomic in a buffer, plain in a variable, and copied between them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

struct Counters { uvec2 pair; int least; uint plain; };
layout(binding = 4) buffer Data { Counters each[16]; uint total; };
shared uint sum;

void main() {
    uint own = gl_LocalInvocationIndex;
    if (own == 0u) sum = 5u;
    barrier();
    atomicAdd(sum, own);
    atomicXor(total, some_bits(0u).x);
    Counters before = each[own];
    atomicAdd(each[own].pair.y, 9u);
    atomicMin(each[own].least, int(some_bits(1u).x));
    put(uvec4(each[own].pair, each[own].least, before.plain));
    before.plain = atomicCompSwap(each[own].pair.x, before.pair.x, 1u);
    each[own] = before;
    barrier();
    put(uvec4(sum));
}
