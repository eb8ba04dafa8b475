// The shading rate, written for a primitive and read by a fragment.
//! model = "6.4"
//! not_run = "lavapipe lacks the extension"
//! dxil = ["SV_ShadingRate"]
//! opengl.refused = "shading_rate"
//! opengl_es.refused = "shading_rate"
#version 460
#extension GL_EXT_fragment_shading_rate : require
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

void main() {
    gl_Position = corner(gl_VertexIndex);
    gl_PrimitiveShadingRateEXT = gl_ShadingRateFlag2VerticalPixelsEXT;
}
