// What 330 and 300es lack, or leave open, in a stage that they have.
//! targets = 6
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform Bits { uvec4 bits[1024]; };
layout(binding = 2) uniform Floats { vec4 floats[1024]; };

layout(location = 1) out vec4 fields;
layout(location = 2) out vec4 packs;
layout(location = 3) out vec4 parts;
layout(location = 4) out vec4 gathered;
layout(location = 5) out vec4 products;

// A small float in which every bit of a word shows.
float digest(uint word) { return float(word % 251u); }

void main() {
    int pixel = int(gl_FragCoord.y) * 32 + int(gl_FragCoord.x);
    uvec4 u = bits[pixel];
    vec4 f = floats[pixel];
    int offset = int(u.z % 16u), count = int(u.w % 17u);

    color = vec4(bitCount(u.x), findLSB(u.y), findMSB(u.z), findMSB(int(u.w)));
    fields.x = digest(bitfieldExtract(u.x, offset, count));
    fields.y = digest(uint(bitfieldExtract(int(u.y), offset, count)));
    fields.z = digest(bitfieldInsert(u.x, u.y, offset, count));
    fields.w = digest(bitfieldReverse(u.x));

    packs.x = digest(packUnorm4x8(f * 0.3));
    packs.y = digest(packSnorm4x8(f * 0.3));
    packs.z = dot(unpackUnorm4x8(u.x), vec4(1.0, 2.0, 3.0, 4.0));
    packs.w = dot(unpackSnorm4x8(u.y), vec4(1.0, 2.0, 3.0, 4.0));

    int exponent;
    parts.x = frexp(f.x, exponent);
    parts.y = float(exponent);
    parts.z = ldexp(f.y, offset - 8);
    parts.w = fma(f.x, f.y, f.z);

    gathered = textureGather(map, (gl_FragCoord.xy + vec2(3.25, -7.25)) / 32.0, 1);

    uint high, low, carry;
    umulExtended(u.x, u.y, high, low);
    uint sum = uaddCarry(u.x, u.y, carry);
    products = vec4(digest(high), digest(low), digest(sum) + float(carry), (pixel - 512) % (offset - 17));
}
