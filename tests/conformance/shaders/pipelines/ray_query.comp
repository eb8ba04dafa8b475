// A ray query walks its candidates, and each getter reports on the committed hit.
//! model = "6.5"
//! opengl.refused = "ray query"
//! opengl_es.refused = "ray query"
#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "../include/rays.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    uvec2 ray = gl_GlobalInvocationID.xy;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoOpaqueEXT, ray.x == 2u ? 6u : 7u, ray_origin(ray), 0.1, ray_direction(ray), 9.0);
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionAABBEXT) {
            rayQueryGenerateIntersectionEXT(query, 0.4);
        } else if (rayQueryGetIntersectionBarycentricsEXT(query, false).x < 0.6) {
            rayQueryConfirmIntersectionEXT(query);
        }
    }
    uint kind = rayQueryGetIntersectionTypeEXT(query, true);
    put_near(ray, 0u, vec4(kind, rayQueryGetRayTMinEXT(query), rayQueryGetRayFlagsEXT(query), 0.0));
    put_near(ray, 1u, vec4(rayQueryGetWorldRayOriginEXT(query) + 10.0 * rayQueryGetWorldRayDirectionEXT(query), 0.0));
    if (kind == gl_RayQueryCommittedIntersectionNoneEXT) {
        return;
    }
    put_near(ray, 2u, vec4(rayQueryGetIntersectionTEXT(query, true), rayQueryGetIntersectionInstanceCustomIndexEXT(query, true),
        rayQueryGetIntersectionInstanceIdEXT(query, true), rayQueryGetIntersectionPrimitiveIndexEXT(query, true)));
    put_near(ray, 3u, vec4(rayQueryGetIntersectionObjectRayOriginEXT(query, true), rayQueryGetIntersectionGeometryIndexEXT(query, true)));
    put_near(ray, 4u, vec4(rayQueryGetIntersectionObjectRayDirectionEXT(query, true),
        rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true)));
    put_near(ray, 5u, vec4(rayQueryGetIntersectionObjectToWorldEXT(query, true) * vec4(1.0, 2.0, 3.0, 4.0), 0.0));
    put_near(ray, 6u, vec4(rayQueryGetIntersectionWorldToObjectEXT(query, true)[3], 0.0));
    if (kind == gl_RayQueryCommittedIntersectionTriangleEXT) {
        put_near(ray, 7u, vec4(rayQueryGetIntersectionBarycentricsEXT(query, true), rayQueryGetIntersectionFrontFaceEXT(query, true), 0.0));
    }
}
