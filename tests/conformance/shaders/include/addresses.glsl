// What the cases with buffer addresses share. `scene/addresses.rs` fills this memory.

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 32) buffer Node {
    Node next;
    float weight;
    uint bits;
    vec4 color;
};
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Vectors { vec4 at[]; };

layout(binding = 7) uniform Starts {
    // An array of nodes, whose links lead into two buffers, or are null. Nothing may write them.
    Node list;
    // A node for each invocation to write.
    Node own;
    // 16 KiB of floats.
    Vectors vectors;
};
