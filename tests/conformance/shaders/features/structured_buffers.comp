// Buffers that are marked as structured keep their SPIR-V layout as structured buffers.
//! options.hlsl.structured-buffers = true
//! hlsl = ["RWStructuredBuffer<Body", "StructuredBuffer<float4> rows", "RWStructuredBuffer<uint> counts"]
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#include "../include/compute.glsl"

#define MARKED(kind) spirv_decorate_string(extensions = ["SPV_GOOGLE_user_type"], 5636, kind)

struct Joint { float weight; vec2 limits; float angle; };
struct Body { vec3 place; float mass; int hits; vec3 corners[2]; Joint joints[3]; mat3 turn; };

MARKED("rwstructuredbuffer:<Body>") layout(binding = 4) buffer Bodies { Body at[]; } bodies;
MARKED("structuredbuffer:<float4>") layout(binding = 5) readonly buffer Rows { vec4 at[]; } rows;
MARKED("structuredbuffer:<float3>") layout(binding = 6) readonly buffer Points { vec3 at[]; } points;
MARKED("rwstructuredbuffer:<float3x2>") layout(binding = 7, row_major) buffer Maps { mat3x2 at[]; } maps;
MARKED("rwstructuredbuffer:<uint>") layout(binding = 8) buffer Counts { uint at[]; } counts;

void main() {
    uint me = gl_LocalInvocationIndex;
    Body body = bodies.at[me];
    put(vec4(body.place, body.mass));
    put(vec4(body.corners[1], body.joints[2].angle));
    put(vec4(bodies.at[me].turn[me % 3u], bodies.at[me].joints[me % 3u].limits.y));
    put(rows.at[me]);
    put(vec4(points.at[me], points.at[me + 1u][me % 3u]));
    put(vec4(maps.at[me][1], maps.at[me][me % 3u][me & 1u], maps.at[me][2].x));
    put(ivec4(bodies.at.length(), points.at.length(), maps.at.length(), counts.at.length()));

    bodies.at[16u + me] = body;
    bodies.at[32u + me].turn[me % 3u] = body.place;
    bodies.at[32u + me].joints[me % 3u].limits[me & 1u] = body.mass;
    maps.at[16u + me] = maps.at[me];
    maps.at[32u + me][me % 3u] = body.place.xy;
    atomicAdd(counts.at[me & 3u], me);
    put(ivec4(atomicMin(bodies.at[48u + me].hits, int(me) - 8)));
    put(uvec4(atomicExchange(counts.at[8u + me], me)));
}
