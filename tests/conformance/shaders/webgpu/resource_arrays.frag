// Arrays of images, samplers and buffers, at an index that is known only at run time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D maps[3];
layout(binding = 4) uniform texture2DArray layers[2];
layout(binding = 5) uniform sampler samplers[2];
layout(set = 2, binding = 0) uniform Tint { vec4 value; } tints[2];

void main() {
    color = texture(maps[whole.y], wave.xy) + texture(maps[2], wave.zw);
    color += texture(sampler2DArray(layers[whole.w - 2], samplers[whole.y]), vec3(wave.xy, 2.2)) * tints[whole.y].value;
}
