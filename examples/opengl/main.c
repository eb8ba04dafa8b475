// Translates two Vulkan shaders at run time, binds them from reflection, and draws with OpenGL ES.
//
//     draw_lit lit.vert.spv lit.frag.spv lit.png

#include <GLES3/gl3.h>
#include <orchil.h>
#include <stdio.h>

#include "context.h"
#include "scene.h"

static OrchilError *error;

static void check(OrchilStatus status) {
    if (status != ORCHIL_STATUS_OK) {
        require(0, "Orchil", orchil_error_info(error)->message);
    }
}

static OrchilShader *read_shader(const char *path) {
    static char bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    require(file != NULL, path, "cannot be opened");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    require(feof(file), path, "cannot be read whole");
    fclose(file);

    OrchilShader *shader;
    check(orchil_shader_read(bytes, size, &shader, &error));
    return shader;
}

static void attach_stage(GLuint program, const OrchilOutputInfo *output) {
    int is_vertex = output->reflection->entry_point->stage == ORCHIL_STAGE_VERTEX;
    GLuint stage = glCreateShader(is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(stage, 1, &output->code, NULL);
    glCompileShader(stage);
    GLint compiled;
    char log[1024] = "";
    glGetShaderiv(stage, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(stage, sizeof log, NULL, log);
    require(compiled, "the driver rejects a stage", log);
    glAttachShader(program, stage);
}

// What the engine would have given Vulkan for a resource.
static const void *contents_of(const Scene *scene, const OrchilResource *resource) {
    if (resource->source == ORCHIL_SOURCE_PUSH_CONSTANTS) {
        return scene->model;
    }
    const void *sets[2][2] = {{&scene->camera, &scene->lighting}, {scene->albedo}};
    const OrchilBinding *place = resource->original;
    require(place && place->set < 2 && place->binding < 2 && sets[place->set][place->binding],
            resource->name, "the scene has nothing for it");
    return sets[place->set][place->binding];
}

// GLSL ES 3.00 cannot state a slot, so the host finds each resource by name and gives it one.
static void bind_resource(GLuint program, const OrchilResource *resource, const void *contents) {
    GLuint slot = resource->slot->index, object;
    if (resource->slot->kind == ORCHIL_SLOT_KIND_UNIFORM_BLOCK) {
        const char *block = orchil_detail_info(resource->details, "block")->text;
        glUniformBlockBinding(program, glGetUniformBlockIndex(program, block), slot);
        glGenBuffers(1, &object);
        glBindBufferBase(GL_UNIFORM_BUFFER, slot, object);
        GLsizeiptr whole_rows = (GLsizeiptr)(resource->layout->size + 15) / 16 * 16;
        glBufferData(GL_UNIFORM_BUFFER, whole_rows, contents, GL_STATIC_DRAW);
    } else {
        glUniform1i(glGetUniformLocation(program, resource->output_name), (GLint)slot);
        glGenTextures(1, &object);
        glActiveTexture(GL_TEXTURE0 + slot);
        glBindTexture(GL_TEXTURE_2D, object);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, contents);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }
}

static void bind_vertices(const Scene *scene, const OrchilReflection *vertex_stage) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof scene->vertices, scene->vertices, GL_STATIC_DRAW);
    for (size_t i = 0; i < vertex_stage->input_count; i++) {
        int64_t location = vertex_stage->inputs[i]->location;
        if (location >= 0) {
            const void *offset = (const void *)(location * sizeof(float[4]));
            glVertexAttribPointer((GLuint)location, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex), offset);
            glEnableVertexAttribArray((GLuint)location);
        }
    }
}

int main(int argc, char **argv) {
    require(argc == 4, "usage", "draw_lit VERTEX.spv FRAGMENT.spv PICTURE.png");
    OrchilShader *shaders[2] = {read_shader(argv[1]), read_shader(argv[2])};
    OrchilOptions *options;
    check(orchil_options_new(&options, &error));
    check(orchil_options_set(options, "format", "glsl", &error));
    check(orchil_options_set(options, "glsl-version", "300es", &error));
    check(orchil_options_set(options, "expand-depth", "true", &error));
    check(orchil_options_link(options, shaders[0], &error));
    check(orchil_options_link(options, shaders[1], &error));

    open_picture();
    GLuint program = glCreateProgram();
    OrchilOutput *outputs[2];
    for (int i = 0; i < 2; i++) {
        check(orchil_translate(shaders[i], options, &outputs[i], &error));
        attach_stage(program, orchil_output_info(outputs[i]));
    }
    glLinkProgram(program);
    glUseProgram(program);
    require(glGetError() == GL_NO_ERROR, "OpenGL ES", "the stages do not link");

    const Scene *scene = make_scene();
    bind_vertices(scene, orchil_output_info(outputs[0])->reflection);
    for (int i = 0; i < 2; i++) {
        const OrchilReflection *reflection = orchil_output_info(outputs[i])->reflection;
        for (size_t j = 0; j < reflection->resource_count; j++) {
            const OrchilResource *resource = reflection->resources[j];
            bind_resource(program, resource, contents_of(scene, resource));
        }
        orchil_output_free(outputs[i]);
        orchil_shader_free(shaders[i]);
    }
    orchil_options_free(options);

    glClearBufferfv(GL_COLOR, 0, scene->background);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, VERTEX_COUNT);
    save_picture(argv[3]);
    return 0;
}
