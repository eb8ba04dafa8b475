// Separate images and samplers meet through calls and arrays, and each pair gets its own unit.
//! targets = 3
//! comparison_samplers = [4]
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform texture2D maps[2];
layout(binding = 1) uniform sampler filters[2];
layout(binding = 2) uniform texture2D depths;
layout(binding = 3) uniform texture2D fetched;
layout(binding = 4) uniform samplerShadow comparison;

layout(location = 1) out vec4 chosen;
layout(location = 2) out vec4 others;

vec4 read(texture2D map, sampler how) {
    return textureLod(sampler2D(map, how), wave.xy * 2.0, 1.0);
}

void main() {
    color = read(maps[0], filters[1]) - 2.0 * read(maps[1], filters[0]);
    chosen = read(maps[whole.y], filters[whole.y]) + 2.0 * read(maps[whole.y], filters[whole.y - 1]);
    others.x = textureLod(sampler2DShadow(depths, comparison), vec3(ramp.xy, 0.5), 0.0);
    others.y = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).y;
    others.z = texelFetch(fetched, ivec2(gl_FragCoord.xy), 0).z;
    others.w = float(textureSize(maps[1], 1).x);
}
