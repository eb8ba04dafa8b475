// Arguments that WGSL would reject as aliases, and stores to swizzles.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

vec4 state;

void exchange(inout vec4 first, inout vec4 second) {
    first.zx = second.xy + state.ww;
    second.yw += first.xz;
    state.xyz = first.wzy;
}

void main() {
    state = some_floats(0u);
    vec4 pair[2] = vec4[](some_floats(1u), some_floats(2u));
    exchange(pair[0], pair[gl_LocalInvocationIndex % 2u]);
    exchange(state, pair[1]);
    put_near(state);
    put_near(pair[0]);
    put_near(pair[1]);
}
