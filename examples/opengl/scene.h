// What an engine would bind for lit.vert and lit.frag in Vulkan: a checkered torus and four lights.
#ifndef SCENE_H
#define SCENE_H

enum {
    PICTURE_SIDE = 320,
    TEXTURE_SIDE = 16,
    RINGS = 48,
    SEGMENTS = 24,
    VERTEX_COUNT = RINGS * SEGMENTS * 6,
};

typedef struct {
    float location[3][4]; // Position, normal, texture coordinate.
} Vertex;

typedef struct {
    float position[3], radius, colour[4];
} Light;

typedef struct {
    struct { float view_projection[16], eye[4]; } camera;   // Set 0, binding 0.
    struct { float ambient[4]; Light lights[8]; } lighting; // Set 0, binding 1.
    unsigned char albedo[TEXTURE_SIDE][TEXTURE_SIDE][4];    // Set 1, binding 0.
    float model[16];                                        // Push constants.
    float background[4];
    Vertex vertices[VERTEX_COUNT];
} Scene;

const Scene *make_scene(void);

#endif
