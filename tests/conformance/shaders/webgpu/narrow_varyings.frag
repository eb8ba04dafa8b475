#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require

#ifdef REFERENCE
#define f16vec3 vec3
#endif

layout(location = 0) in f16vec3 ramp;
layout(location = 1) flat in int16_t label;
layout(location = 2) noperspective in vec2 wide;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(ramp.xy + wide, ramp.z, label);
}
