// What WGSL would evaluate, and reject, when it creates the shader or the pipeline.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(constant_id = 0) const int ZERO = 0;
layout(constant_id = 1) const int LARGE = 2147483647;
layout(constant_id = 2) const float HUGE = 3e38;
layout(constant_id = 3) const uint WIDE = 40u;

void main() {
    ivec4 whole = ivec4(some_bits(0u));
    vec4 real = some_floats(0u);
    float table[2] = float[](real.x, real.y);
    if (real.x > 100.0) {
        put(whole / ZERO + whole % 0 + (whole << WIDE));
        put(clamp(real, 2.0, 1.0) + smoothstep(1.0, 1.0, real) + table[WIDE] + sqrt(float(ZERO - 1)));
    }
    put(whole + (LARGE + 1) + LARGE * LARGE + -2147483648);
    put(bvec4(isinf(HUGE * HUGE), real.x < 1.0 / 0.0, isnan(uintBitsToFloat(0x7fc00000u)), isnan(real.y)));
    put(vec4(3.4028234e38, 1.17549435e-38, -0.0, 16777217.0));
}
