// Structured buffers whose elements have members of 16 and 64 bits, and an array of such buffers.
//! model = "6.2"
//! hlsl_not_run = "DXC's SPIR-V back end has no arrays of writable structured buffers"
//! options.hlsl.structured-buffers = true
//! hlsl = ["RWStructuredBuffer<Mixed"]
//! opengl.glslang_lacks = "packUint2x32 before 450"
//! opengl_es.refused = "64-bit"
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "../include/compute.glsl"

#define MARKED(kind) spirv_decorate_string(extensions = ["SPV_GOOGLE_user_type"], 5636, kind)

struct Tail { uint64_t wide; uint16_t narrow; };
struct Mixed { uint16_t first; u16vec3 three; uint word; Tail tail; uint16_t last[3]; };

MARKED("rwstructuredbuffer:<Mixed>") layout(binding = 4) buffer Items { Mixed at[]; } items[2];

void main() {
    uint me = gl_LocalInvocationIndex;
    Mixed item = items[0].at[me];
    put(uvec4(item.three, item.first));
    put(uvec4(item.word, item.tail.wide >> 32, item.tail.narrow, item.last[me % 3u]));
    items[1].at[me] = item;
}
