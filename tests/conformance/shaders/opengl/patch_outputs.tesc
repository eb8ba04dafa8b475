// Invocations share their outputs across a barrier, and pass levels and arrays for the whole patch.
//! opengl.glslang_lacks = "GL_ARB_arrays_of_arrays"
#version 460

layout(vertices = 4) out;

layout(location = 0) in vec4 ramps[];
layout(location = 0) out vec4 tints[];
layout(location = 1) patch out vec4 mean;
layout(location = 2) patch out float weights[2];
layout(location = 4) out float pairs[][2];

void main() {
    int me = gl_InvocationID;
    gl_out[gl_InvocationID].gl_Position = vec4(vec2(me % 2, me / 2) * 1.4 - 0.7 + 0.1 * gl_in[me % 3].gl_Position.xy, 0.5, 1.0);
    tints[gl_InvocationID] = ramps[me % 3];
    pairs[gl_InvocationID] = float[](float(me), 0.5);
    barrier();
    if (me == 0) {
        mean = (tints[1] + tints[2]) / 2.0;
        weights = float[](2.0, float(gl_PatchVerticesIn));
        gl_TessLevelOuter = float[](1.5, 2.5, 3.5, 4.5);
        gl_TessLevelInner = float[](2.5, 4.5);
    }
}
