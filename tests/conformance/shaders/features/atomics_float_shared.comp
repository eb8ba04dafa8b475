// Float atomics on shared memory.
//! model = "6.6"
//! hlsl_not_run = "DXC's SPIR-V back end lacks InterlockedCompareExchangeFloatBitwise"
//! dxil = ["cmpxchg"]
//! opengl.refused = "atomic on f32"
//! opengl_es.refused = "atomic on f32"
#version 460
#extension GL_EXT_shader_atomic_float : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

shared float total;
shared float own[16];

void main() {
    uint me = gl_LocalInvocationIndex;
    own[me] = some_floats(0).x;
    if (me == 0u) {
        total = 0.5;
    }
    barrier();
    atomicAdd(total, floor(some_floats(0).y * 8.0));
    barrier();
    put(vec4(total, atomicExchange(own[me], 2.0), own[me], 0.0));
}
