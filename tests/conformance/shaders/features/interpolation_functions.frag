// Interpolating at the centroid, at a sample and at an offset, which HLSL counts in sixteenths.
//! samples = 4
//! hlsl_not_run = "DXC's SPIR-V back end lacks the Evaluate functions"
//! dxil = ["dx.op.evalCentroid", "dx.op.evalSampleIndex", "i32 4, i32 -6)"]
//! glslang_lacks = "EvaluateAttributeCentroid"
//! opengl_es.not_run = "Mesa 22 interpolates at other points than lavapipe and later releases do"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

vec2 shifted() {
    return interpolateAtOffset(wave.xy, vec2(0.25, -0.375));
}

void main() {
    color = vec4(interpolateAtCentroid(ramp).x, interpolateAtSample(ramp.y, whole.w), shifted());
}
