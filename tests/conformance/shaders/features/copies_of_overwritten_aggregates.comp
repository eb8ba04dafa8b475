// A copy of a struct or an array keeps its value when the original changes, even if nothing else
// reads the original.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

struct Pair { uint low; uint high; };
struct Trail { uint count; uint steps[2]; };

Pair latest;

uint replace_latest(Pair before) {
    latest.low = some_bits(2).x;
    return before.low;
}

Pair same(Pair pair) { return pair; }

void main() {
    uvec4 word = some_bits(0);

    Pair current = Pair(word.x, word.y);
    for (uint i = 0; i < 2 + (word.z & 1); i++) {
        Pair previous = current;
        current = Pair(some_bits(1 + i).x, i);
        put(uvec4(previous.low, previous.high, 0, 0));
    }

    Trail trail = Trail(word.x, uint[](word.y, word.z));
    Trail earlier = trail;
    trail.steps[0] = ~word.y;
    put(uvec4(earlier.steps[0], trail.count, 0, 0));

    uint row[2] = uint[](word.z, word.w);
    Trail holder = Trail(2, row);
    row[1] = ~word.w;
    put(uvec4(holder.steps[word.x & 1]));

    Pair first = Pair(word.w, word.x);
    Pair returned = same(first);
    first.low = ~word.w;
    latest = Pair(word.y, 1);
    put(uvec4(returned.low, replace_latest(latest), 0, 0));
}
