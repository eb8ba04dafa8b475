// Calls every function of the header, rightly and wrongly. It compiles as C and as C++.
#ifndef CALLS_H
#define CALLS_H

#include <orchil.h>
#include <string.h>

#include "check.h"

enum { THREAD_COUNT = 8 };

// Every call through these two macros has `&error` as its last argument.
#define SUCCEEDS(call)                             \
    do {                                           \
        OrchilError *error = (OrchilError *)&error; \
        OrchilStatus status = (call);              \
        if (status != ORCHIL_STATUS_OK) {          \
            fail(__FILE__, __LINE__, orchil_error_info(error)->message); \
        }                                          \
        CHECK(error == NULL);                      \
    } while (0)

#define FAILS(expected, words, call)                                    \
    do {                                                                \
        OrchilError *error = NULL;                                      \
        CHECK((call) == ORCHIL_STATUS_##expected);                      \
        const OrchilErrorInfo *info = orchil_error_info(error);         \
        CHECK(info->status == ORCHIL_STATUS_##expected);                \
        if (!strstr(info->message, words)) {                            \
            fail(__FILE__, __LINE__, info->message);                    \
        }                                                               \
        orchil_error_free(error);                                       \
    } while (0)

// examples/lit, with options that link it, and the HLSL of its fragment stage.
typedef struct {
    OrchilShader *vertex, *fragment;
    OrchilOptions *options;
    OrchilOutput *hlsl;
} Pipeline;

static int same(const char *text, const char *expected) {
    return text && !strcmp(text, expected);
}

static OrchilShader *read_bytes(const void *data, size_t size) {
    OrchilShader *shader;
    SUCCEEDS(orchil_shader_read(data, size, &shader, &error));
    return shader;
}

// The bytes lie at an odd address, and are gone before the shader is used.
static OrchilShader *read_path(const char *path) {
    char *room = (char *)malloc(1 << 16);
    OrchilShader *shader = read_bytes(room + 1, read_file(path, room + 1, (1 << 16) - 1));
    free(room);
    return shader;
}

static OrchilOptions *with(const OrchilOptions *options, const char *key, const char *value) {
    OrchilOptions *copy;
    SUCCEEDS(orchil_options_clone(options, &copy, &error));
    SUCCEEDS(orchil_options_set(copy, key, value, &error));
    return copy;
}

static OrchilOutput *translate(const OrchilShader *shader, const OrchilOptions *options) {
    OrchilOutput *output;
    SUCCEEDS(orchil_translate(shader, options, &output, &error));
    return output;
}

static OrchilOutput *translate_with(const OrchilShader *shader, const Pipeline *pipeline,
                                    const char *key, const char *value) {
    OrchilOptions *options = with(pipeline->options, key, value);
    OrchilOutput *output = translate(shader, options);
    orchil_options_free(options);
    return output;
}

static Pipeline open_pipeline(const char *vertex, const char *fragment) {
    Pipeline pipeline;
    pipeline.vertex = read_path(vertex);
    pipeline.fragment = read_path(fragment);
    SUCCEEDS(orchil_options_new(&pipeline.options, &error));
    SUCCEEDS(orchil_options_link(pipeline.options, pipeline.vertex, &error));
    SUCCEEDS(orchil_options_link(pipeline.options, pipeline.fragment, &error));
    pipeline.hlsl = translate(pipeline.fragment, pipeline.options);
    return pipeline;
}

static void close_pipeline(Pipeline *pipeline) {
    orchil_shader_free(pipeline->vertex);
    orchil_shader_free(pipeline->fragment);
    orchil_options_free(pipeline->options);
    orchil_output_free(pipeline->hlsl);
}

#include "bad_arguments.h"
#include "results.h"

static void test_alone(const Pipeline *pipeline) {
    CHECK(strchr(orchil_version(), '.'));
    test_inspection(pipeline);
    test_reflection(pipeline);
    test_formats(pipeline);
    test_options_file(pipeline);
    test_place_of_a_refusal(pipeline);
    test_bad_input(pipeline);
    test_null_arguments(pipeline);
}

// Each thread makes handles of its own, and reads those that all share.
static void test_in_thread(const Pipeline *shared) {
    test_alone(shared);
    OrchilOutput *again = translate(shared->fragment, shared->options);
    CHECK(same(orchil_output_info(again)->code, orchil_output_info(shared->hlsl)->code));
    orchil_output_free(again);
}

#endif
