// HLSL has no addresses. Unless their emulation is asked for, they are refused by name.
//! refused = "--buffer-addresses table"
//! opengl.refused = "buffer device address"
//! opengl_es.refused = "buffer device address"
#version 460
#extension GL_EXT_buffer_reference : require

layout(buffer_reference) buffer Node { uint value; };
layout(push_constant) uniform Push { Node node; };

void main() {
    node.value = 1u;
}
