// Helpers at the triangle's edge know what they are.
//! samples = 4
//! opengl_es.refused = "a fine derivative"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

void main() {
    color = vec4(ramp.xy, dFdxFine(float(gl_HelperInvocation)), 1.0);
}
