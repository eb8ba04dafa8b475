// A demoted invocation goes on as a helper: it knows so, and its neighbours' derivatives hold.
//! model = "6.0"
//! target_env = "vulkan1.3"
//! opengl_es.refused = "a fine derivative"
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) buffer Marks { uint marks[]; };

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (pixel.x % 4 == 0) {
        demote;
    }
    marks[pixel.y * 32 + pixel.x] = 1u;
    color = vec4(dFdxFine(ramp.xy * 30.0), dFdxFine(float(helperInvocationEXT())), 1.0);
}
