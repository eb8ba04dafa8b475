// Sparse reads give the texel and say that it is resident.
//! not_run = "lavapipe needs an image with sparse memory"
//! dxil = ["dx.op.checkAccessFullyMapped"]
//! glslang_lacks = "the status argument of Sample"
//! opengl_es.refused = "sparse residency"
#version 460
#extension GL_ARB_sparse_texture2 : require
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(location = 1) out vec4 resident;

void main() {
    vec4 sampled, leveled, fetched, gathered;
    resident.x = float(sparseTexelsResidentARB(sparseTextureARB(picture, ramp.xy, sampled)));
    resident.y = float(sparseTexelsResidentARB(sparseTextureLodARB(picture, ramp.zw, 1.0, leveled)));
    resident.z = float(sparseTexelsResidentARB(sparseTexelFetchARB(picture, ivec2(ramp.xy * 4.0), 0, fetched)));
    resident.w = float(sparseTexelsResidentARB(sparseTextureGatherARB(picture, ramp.xy, gathered, 1)));
    color = sampled + 2.0 * leveled + 3.0 * fetched + 4.0 * gathered;
}
