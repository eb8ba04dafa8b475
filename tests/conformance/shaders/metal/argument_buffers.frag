// What only an argument buffer holds: more samplers than slots, arrays without a length and an
// array of scenes. Beside them are aliases, a dynamic buffer and a texture that needs a fence.
//! options.dynamic-buffer = ["0,1"]
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require

layout(set = 0, binding = 0) uniform sampler filters[20];
layout(set = 0, binding = 1) uniform Light { vec3 color; float range; } lights[2];
layout(set = 0, binding = 2) buffer Words { uint words[]; };
layout(set = 0, binding = 2) buffer Floats { float floats[]; };
layout(set = 0, binding = 3) uniform texture3D unused;
layout(set = 0, binding = 4, r32f) uniform image2D sums;
layout(set = 1, binding = 0) uniform texture2D maps[];
layout(set = 1, binding = 0) uniform textureCube skies[];
layout(set = 1, binding = 1) uniform sampler2DShadow shadows[];
layout(set = 2, binding = 0) uniform accelerationStructureEXT scenes[3];

layout(location = 0) in vec3 place;
layout(location = 1) flat in uint material;
layout(location = 0) out vec4 color;

void main() {
    color = texture(sampler2D(maps[nonuniformEXT(material)], filters[material % 20u]), place.xy);
    color += texture(samplerCube(skies[material], filters[19]), place) * texture(shadows[material], place);
    color.rgb *= lights[material & 1u].color * floats[words.length() - 1];
    words[material] = 1u;
    imageStore(sums, ivec2(place.xy), imageLoad(sums, ivec2(place.xy)) + color);

    rayQueryEXT query;
    rayQueryInitializeEXT(query, scenes[material % 3u], 0u, 0xffu, place, 0.0, vec3(1.0), 9.0);
    color.a = float(rayQueryProceedEXT(query));
}
