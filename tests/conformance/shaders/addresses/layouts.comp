// Whole structs, row-major matrices, scalar layout, narrow types and atomics behind addresses.
//! options.buffer-addresses = "table"
//! model = "6.2"
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "../include/compute.glsl"
#include "../include/addresses.glsl"

struct Vertex { vec3 position; uint16_t bone; uint8_t flags; vec2 uv[2]; };

layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer Mesh {
    uint count;
    layout(row_major) mat2x3 transforms[16];
    Vertex vertices[];
};

void main() {
    uint i = gl_LocalInvocationIndex;
    Mesh mesh = Mesh(vectors);
    Vertex vertex = mesh.vertices[i];
    put(vec4(vertex.position, vertex.uv[i % 2u].y));
    put(uvec4(vertex.bone, vertex.flags, 0u, 0u));
    put(vec4(mesh.transforms[i][1], mesh.transforms[i][0].z));
    mesh.vertices[i + 16u] = vertex;
    mesh.transforms[i][i % 2u] = vertex.position;
    atomicAdd(mesh.count, i);
}
