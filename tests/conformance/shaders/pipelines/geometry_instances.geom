// Instances of a geometry shader pick layers and viewports, and number their primitives.
//! layers = 2
//! opengl_es.glslang_lacks = "GL_OES_viewport_array"
#version 460

layout(triangles, invocations = 4) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 ramps[];
layout(location = 0) out vec4 ramp;

void main() {
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_Layer = gl_InvocationID / 2;
        gl_ViewportIndex = gl_InvocationID % 2;
        gl_PrimitiveID = 10 + gl_InvocationID;
        ramp = ramps[i];
        EmitVertex();
    }
}
