// Halves and shorts between two stages, of which the second reads fewer components.
//! tolerance = 0.01
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

#ifdef REFERENCE
#define f16vec3 vec3
#endif

layout(location = 0) out f16vec3 ramp;
layout(location = 1) flat out int16_t label;
layout(location = 2) out vec4 wide;

void main() {
    gl_Position = corner(gl_VertexIndex);
    ramp = f16vec3(tint(gl_VertexIndex));
    label = int16_t(gl_VertexIndex - 300);
    wide = tint(gl_VertexIndex + 3);
}
