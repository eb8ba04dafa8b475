#include "scene.h"

#include <math.h>
#include <string.h>

static Scene scene = {
    // From z = 4 towards the origin. As in Vulkan, y points down and depth runs from 0 to 1.
    .camera = {{2.4f, 0, 0, 0, 0, -2.4f, 0, 0, 0, 0, -1.125f, -1, 0, 0, 3.375f, 4}, {0, 0, 4}},
    .lighting = {{0.12f, 0.12f, 0.16f},
                 {{{-2, 2, 2}, 7, {2.4f, 1.9f, 1.3f}},
                  {{2.5f, 0, 1.5f}, 6, {0.4f, 1.1f, 2.6f}},
                  {{0, -2.5f, 1}, 5, {1.8f, 0.3f, 0.5f}},
                  {{0, 0, 0}, 1.5f, {0.6f, 1.8f, 0.7f}}}},
    .model = {0.96f, 0.28f, 0, 0, -0.168f, 0.576f, -0.8f, 0, -0.224f, 0.768f, 0.6f, 0, 0, 0, 0, 1},
    .background = {0.2f, 0.2f, 0.2f, 1},
};

static Vertex torus(int ring, int segment) {
    const float turn = 6.2831853f, u = (float)ring / RINGS, v = (float)segment / SEGMENTS;
    const float x = cosf(u * turn), y = sinf(u * turn), out = cosf(v * turn), up = sinf(v * turn);
    const float radius = 1 + 0.42f * out;
    return (Vertex){{{x * radius, y * radius, 0.42f * up}, {x * out, y * out, up}, {u * 2, v}}};
}

const Scene *make_scene(void) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < VERTEX_COUNT; i++) {
        const int quad = i / 6, *corner = corners[i % 6];
        scene.vertices[i] = torus(quad / SEGMENTS + corner[0], quad % SEGMENTS + corner[1]);
    }
    for (int y = 0; y < TEXTURE_SIDE; y++) {
        for (int x = 0; x < TEXTURE_SIDE; x++) {
            memset(scene.albedo[y][x], (x / 2 + y / 2) % 2 ? 255 : 130, 3);
            scene.albedo[y][x][3] = 255;
        }
    }
    return &scene;
}
