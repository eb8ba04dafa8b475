// Points become quads; blocks, matrices and clip distances pass through the geometry shader.
//! topology = "points"
//! glslang_lacks = "clip distances among the inputs of a geometry shader"
//! opengl_es.glslang_lacks = "GL_EXT_clip_cull_distance"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/corner.glsl"

layout(location = 0) out Sprite { mat2 frame; flat int label; } sprite;
out float gl_ClipDistance[1];

void main() {
    gl_Position = corner(gl_VertexIndex) * vec4(0.6, 0.6, 1.0, 1.0);
    gl_ClipDistance[0] = 0.3 + 0.2 * float(gl_VertexIndex);
    sprite.frame = mat2(0.4) + mat2(tint(gl_VertexIndex)) * 0.2;
    sprite.label = gl_VertexIndex + 1;
}
