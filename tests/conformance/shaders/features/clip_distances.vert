// Six clip distances, over two registers, cut the triangle and reach the fragment shader.
//! opengl_es.glslang_lacks = "GL_EXT_clip_cull_distance"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

out float gl_ClipDistance[6];

void main() {
    gl_Position = corner(gl_VertexIndex);
    vec2 at = gl_Position.xy;
    float w = gl_Position.w;
    const vec2 normals[6] = vec2[](vec2(1, 0), vec2(-1, 0.1), vec2(0.1, 1), vec2(0, -1), vec2(1, 1), vec2(-1, 1));
    for (int i = 0; i < 6; i++) {
        gl_ClipDistance[i] = dot(at, normals[i]) + (0.41 + 0.03 * float(i)) * w;
    }
}
