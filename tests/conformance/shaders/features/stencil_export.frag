// The stencil reference comes from the shader.
//! model = "5.1"
//! glslang_lacks = "SV_StencilRef"
//! opengl_es.refused = "stencil reference"
#version 460
#extension GL_ARB_shader_stencil_export : require
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

void main() {
    color = ramp;
    gl_FragStencilRefARB = int(gl_FragCoord.x) + 3;
}
