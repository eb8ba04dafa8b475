// The 64-bit image operations that Metal has: minimum and maximum without a result, loads and stores.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_image_int64 : require

layout(binding = 0, r64ui) uniform u64image2D nearest;
layout(binding = 1, r64ui) uniform u64image2DArray farthest;
layout(binding = 2, r64ui) uniform u64imageBuffer copies;
layout(location = 0) flat in uint triangle;

void main() {
    uint64_t key = uint64_t(floatBitsToUint(gl_FragCoord.z)) << 32 | triangle;
    imageAtomicMin(nearest, ivec2(gl_FragCoord.xy), key);
    imageAtomicMax(farthest, ivec3(gl_FragCoord.xy, 1), key);
    imageStore(copies, int(triangle), imageLoad(nearest, ivec2(0)));
}
