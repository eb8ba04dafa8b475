// An array is indexed, and stepped through in both directions with 64-bit arithmetic.
//! options.buffer-addresses = "table"
//! model = "6.0"
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "../include/compute.glsl"
#include "../include/addresses.glsl"

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Float { float value; };

void main() {
    uint first = gl_LocalInvocationIndex * 4u;
    Float start = Float(uint64_t(vectors) + first * 16u);
    for (Float cursor = start + 7; uint64_t(cursor) >= uint64_t(start); cursor -= 2) {
        put(vec4(cursor.value));
    }
    start[9].value = -start[3].value;
    vectors.at[first + 3u].y = vectors.at[first].w;
    put(uvec4(uint(uint64_t(start) - uint64_t(vectors))));
}
