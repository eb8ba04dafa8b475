// Arrays of arrays in tables, locals and buffers, written as Vulkan 1.0 has them.
//! target_env = "vulkan1.0"
//! opengl.glslang_lacks = "GL_ARB_arrays_of_arrays"
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

struct Key { ivec2 at; bool on; mat2 turn[2]; };
const Key KEYS[2] = Key[](Key(ivec2(1, -2), true, mat2[](mat2(1.0), mat2(2.0))), Key(ivec2(3), false, mat2[](mat2(3.0), mat2(1.0, 2.0, 3.0, 4.0))));
const float TABLE[2][3] = float[][](float[](1.0, 2.0, 3.0), float[](4.0, 5.0, 6.0));
struct Single { int only; };
const vec2 LONELY[2][1] = vec2[][](vec2[](vec2(0.0)), vec2[](vec2(1.0, 2.0)));
const Single SINGLES[2] = Single[](Single(0), Single(5));

layout(binding = 4) uniform Grid { vec2 cells[2][3]; bvec3 switches; Key key; };
layout(binding = 5) buffer Grids { vec3 grids[][2][3]; };

void main() {
    uint me = gl_LocalInvocationIndex;
    Key chosen = KEYS[me % 2u];
    if (me % 3u == 0u) {
        chosen = key;
    }
    put(ivec4(chosen.at, chosen.on, switches[me % 3u]));
    put(vec4(chosen.turn[me / 8u][1], cells[me % 2u][me % 3u]));
    put(vec4(TABLE[me % 2u][me % 3u], SINGLES[me % 2u].only, LONELY[me % 2u][0]));
    vec3 grid[2][3] = grids[me];
    grid[0] = grid[1];
    grid[1][me % 3u].y = TABLE[1][2];
    grids[me] = grid;
}
