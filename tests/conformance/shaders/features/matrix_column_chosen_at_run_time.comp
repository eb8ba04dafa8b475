// A column of a row-major matrix in a uniform buffer can be chosen at run time, whatever its shape.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 4, row_major) uniform Shapes { mat3x2 wide; mat4x3 poses[2]; mat2x4 tall; };

void main() {
    uint me = gl_LocalInvocationIndex;
    put(vec4(wide[me % 3u], wide[me % 3u][me & 1u], wide[2].y));
    put(vec4(poses[me & 1u][me / 4u], 0));
    put(tall[me & 1u]);
}
