// Doubles and 64-bit integers in storage and uniform buffers.
//! model = "6.0"
//! opengl_es.refused = "64-bit"
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

struct Body { float mass; dvec3 position; int64_t id; dmat2 spin; };
layout(binding = 4) buffer Bodies { Body bodies[]; };
layout(binding = 5) uniform Table { float lead; double single; dvec3 triple; u64vec2 ids[2]; dmat2 turn; };

void main() {
    uint me = gl_LocalInvocationIndex;
    Body body = bodies[me];
    body.position = dvec3(triple.zx, body.spin[1].x);
    body.id += int64_t(ids[me % 2u].y);
    body.spin[0] = turn[me % 2u];
    body.spin[1].y = single;
    bodies[me] = body;
}
