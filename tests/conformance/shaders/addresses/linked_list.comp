// Each invocation walks a list that crosses between buffers, and links its own node into it.
// No 64-bit integer is needed.
//! options.buffer-addresses = "table"
//! model = "5.1"
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#include "../include/compute.glsl"
#include "../include/addresses.glsl"

struct Found { Node heaviest; uint count; };

Node nth(Node first, uint n) {
    uvec2 halves = uvec2(first);
    uint carry;
    halves.x = uaddCarry(halves.x, n * 32u, carry);
    return Node(halves + uvec2(0u, carry));
}

Found search(Node node) {
    Found found = Found(node, 0u);
    for (; uvec2(node) != uvec2(0u) && found.count < 12u; node = node.next) {
        found.heaviest = node.weight > found.heaviest.weight ? node : found.heaviest;
        found.count++;
        put(node.color);
    }
    return found;
}

void main() {
    Found found = search(nth(list, gl_LocalInvocationIndex));
    put(uvec4(found.count, found.heaviest.bits, 0u, 0u));
    Node mine = nth(own, gl_LocalInvocationIndex);
    mine.next = found.heaviest;
    mine.color.zy = mine.next.color.xw;
}
