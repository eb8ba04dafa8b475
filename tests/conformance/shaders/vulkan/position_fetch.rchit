// The corners of a hit triangle, as a builtin and from a ray query.
//! not_run = "the scene's acceleration structure does not allow access to its vertices"
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing_position_fetch : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT vec3 found;

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0u, 255u, gl_HitTriangleVertexPositionsEXT[1], 0.0, vec3(1.0), 9.0);
    rayQueryProceedEXT(query);
    vec3 corners[3];
    rayQueryGetIntersectionTriangleVertexPositionsEXT(query, true, corners);
    found = corners[gl_PrimitiveID % 3];
}
