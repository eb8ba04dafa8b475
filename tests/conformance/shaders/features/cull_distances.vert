// Clip and cull distances share registers. The last of three triangles is culled.
//! vertices = 9
//! opengl_es.glslang_lacks = "GL_EXT_clip_cull_distance"
//! opengl.glslang_lacks = "GL_ARB_cull_distance"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

out float gl_ClipDistance[3];
out float gl_CullDistance[2];
layout(location = 0) out vec4 ramp;

void main() {
    int triangle = gl_VertexIndex / 3;
    gl_Position = corner(gl_VertexIndex) * vec4(triangle == 1 ? -1.0 : 1.0, triangle == 2 ? -1.0 : 1.0, 1.0, 1.0);
    ramp = tint(gl_VertexIndex);
    gl_ClipDistance = float[](1.0, 2.0, gl_Position.y + 0.53 * gl_Position.w);
    gl_CullDistance = float[](gl_Position.x, triangle == 2 ? -1.0 : 1.0);
}
