// Two views of the same workgroup memory.
#version 460
#extension GL_EXT_shared_memory_block : require

layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint data[8]; };

struct Pair { uint low; uint high; };

shared Words { uint words[8]; };
shared Pairs { layout(offset = 8) Pair pairs[3]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    words[i] = i * i + 1u;
    barrier();
    Pair pair = pairs[i % 3u];
    data[i] = pair.low * 100u + pair.high;
}
