// A shader hands its query and the scene to functions, and uses the query twice.
//! model = "6.5"
//! opengl.refused = "ray query"
//! opengl_es.refused = "ray query"
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_flags_primitive_culling : require
#extension GL_GOOGLE_include_directive : require
#include "../include/rays.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void start(rayQueryEXT query, accelerationStructureEXT within, uint mask) {
    uint flags = gl_RayFlagsOpaqueEXT | gl_RayFlagsSkipAABBEXT;
    rayQueryInitializeEXT(query, within, flags, mask, ray_origin(gl_GlobalInvocationID.xy), 0.0, vec3(0.0, 0.01, 1.0), 9.0);
}

float finish(rayQueryEXT query) {
    while (rayQueryProceedEXT(query)) {
        rayQueryTerminateEXT(query);
    }
    bool missed = rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT;
    return missed ? -1.0 : rayQueryGetIntersectionTEXT(query, true);
}

void main() {
    rayQueryEXT query;
    start(query, scene, 1u);
    put_near(gl_GlobalInvocationID.xy, 0u, vec4(finish(query)));
    start(query, scene, 2u);
    put_near(gl_GlobalInvocationID.xy, 1u, vec4(finish(query)));
}
