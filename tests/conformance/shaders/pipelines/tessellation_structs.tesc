// Structs, matrices, patch blocks and clip distances pass through tessellation, and Y is flipped after it.
//! options.flip-y = true
//! glslang_lacks = "clip distances in a hull shader"
//! opengl_es.glslang_lacks = "GL_EXT_clip_cull_distance"
#version 460

layout(vertices = 3) out;
struct Control { mat2 frame; vec3 normal; int label; };
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_out[];
layout(location = 0) in vec4 ramps[];
layout(location = 0) out Control controls[];
layout(location = 4) patch out Patch { vec2 center; float weights[2]; uint flags; } whole;

void levels(float level) {
    for (int i = 0; i < 3; i++) {
        gl_TessLevelOuter[i] = level + float(i);
    }
    gl_TessLevelInner[0] = gl_TessLevelOuter[1];
}

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_out[gl_InvocationID].gl_ClipDistance[0] = 1.0;
    gl_out[gl_InvocationID].gl_ClipDistance[1] = 0.7 - float(gl_InvocationID) * 0.6;
    controls[gl_InvocationID] = Control(mat2(ramps[gl_InvocationID]), ramps[2 - gl_InvocationID].xyz, gl_InvocationID - 5);
    controls[gl_InvocationID].normal.y += controls[gl_InvocationID].frame[1].x;
    if (gl_InvocationID != 1) {
        return;
    }
    levels(2.0);
    whole.center = ramps[1].zw;
    whole.weights = float[](0.25, 4.0);
    whole.flags = 9u;
}
