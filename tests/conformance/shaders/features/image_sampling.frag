// Sampling each kind of image with a bias, a level, gradients and offsets.
//! targets = 4
//! opengl_es.refused = "a 1D image"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler1D line_image;
layout(binding = 1) uniform sampler2D flat_image;
layout(binding = 2) uniform sampler3D volume;
layout(binding = 3) uniform samplerCube cube;
layout(binding = 4) uniform sampler1DArray lines;
layout(binding = 5) uniform sampler2DArray layers;
layout(binding = 6) uniform samplerCubeArray cubes;
layout(location = 1) out vec4 explicit_level;
layout(location = 2) out vec4 with_offsets;
layout(location = 3) out vec4 arrays;

void main() {
    color = texture(line_image, ramp.x) + texture(flat_image, ramp.xy, 1.5) + texture(volume, ramp.xyz) + texture(cube, wave.xyz);
    explicit_level = textureLod(flat_image, ramp.yz, 1.25) + textureGrad(volume, ramp.xyz, wave.xyz, wave.wzy * 0.5);
    with_offsets = textureOffset(flat_image, ramp.xy, ivec2(-3, 2)) + textureLodOffset(layers, ramp.xyz, 1.0, ivec2(1, -1))
        + textureGradOffset(line_image, ramp.x, 0.1, 0.2, 2);
    arrays = texture(lines, vec2(ramp.x, 2.0)) + texture(layers, vec3(ramp.xy, ramp.z * 3.0)) + texture(cubes, vec4(wave.xyz, 1.0));
}
