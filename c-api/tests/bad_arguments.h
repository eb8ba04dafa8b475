// The part of calls.h that calls wrongly.

static void test_bad_input(const Pipeline *pipeline) {
    OrchilShader *shader = pipeline->vertex;
    const uint32_t cut_short[] = {0x07230203, 0x00010000};
    FAILS(INVALID_INPUT, "", orchil_shader_read(cut_short, sizeof cut_short, &shader, &error));
    CHECK(shader == NULL);
    FAILS(INVALID_INPUT, "empty", orchil_shader_read("", 0, &shader, &error));
    FAILS(INVALID_ARGUMENT, "size", orchil_shader_read("", (size_t)-1, &shader, &error));
    CHECK(orchil_shader_read("", 0, &shader, NULL) == ORCHIL_STATUS_INVALID_INPUT);

    OrchilOptions *options = with(pipeline->options, "entry", "absent");
    FAILS(INVALID_OPTION, "flip-z", orchil_options_set(options, "flip-z", "true", &error));
    FAILS(INVALID_OPTION, "9.9", orchil_options_set(options, "shader-model", "9.9", &error));
    FAILS(INVALID_ARGUMENT, "UTF-8", orchil_options_set(options, "entry", "\xff", &error));
    FAILS(INVALID_ARGUMENT, "UTF-8", orchil_options_set_toml(options, "\xff", 1, NULL, &error));
    FAILS(INVALID_OPTION, "dxbc", orchil_options_set_toml(options, "", 0, "dxbc", &error));

    OrchilOutput *output = pipeline->hlsl;
    FAILS(ENTRY_POINT, "main", orchil_translate(pipeline->vertex, options, &output, &error));
    CHECK(output == NULL);
    orchil_options_free(options);
}

#define IS_NULL(name, call) FAILS(INVALID_ARGUMENT, "`" name "` is null", call)

static void test_null_arguments(const Pipeline *pipeline) {
    const OrchilShader *vertex = pipeline->vertex;
    OrchilOptions *options = with(pipeline->options, "flip-y", "true"), *copy;
    OrchilShader *shader;
    OrchilOutput *output;
    OrchilInspection *inspection;

    IS_NULL("result", orchil_options_new(NULL, &error));
    IS_NULL("options", orchil_options_clone(NULL, &copy, &error));
    IS_NULL("result", orchil_options_clone(options, NULL, &error));
    IS_NULL("options", orchil_options_set(NULL, "flip-y", "true", &error));
    IS_NULL("key", orchil_options_set(options, NULL, "true", &error));
    IS_NULL("value", orchil_options_set(options, "flip-y", NULL, &error));
    IS_NULL("options", orchil_options_set_toml(NULL, "", 0, NULL, &error));
    IS_NULL("text", orchil_options_set_toml(options, NULL, 0, NULL, &error));
    IS_NULL("options", orchil_options_link(NULL, vertex, &error));
    IS_NULL("shader", orchil_options_link(options, NULL, &error));
    IS_NULL("data", orchil_shader_read(NULL, 4, &shader, &error));
    IS_NULL("result", orchil_shader_read("", 0, NULL, &error));
    IS_NULL("shader", orchil_inspect(NULL, options, &inspection, &error));
    IS_NULL("options", orchil_inspect(vertex, NULL, &inspection, &error));
    IS_NULL("result", orchil_inspect(vertex, options, NULL, &error));
    IS_NULL("shader", orchil_translate(NULL, options, &output, &error));
    IS_NULL("options", orchil_translate(vertex, NULL, &output, &error));
    IS_NULL("result", orchil_translate(vertex, options, NULL, &error));
    orchil_options_free(options);

    CHECK(!orchil_error_info(NULL) && !orchil_shader_info(NULL) && !orchil_output_info(NULL));
    CHECK(!orchil_inspection_info(NULL) && !orchil_detail_info(NULL, "key"));
    CHECK(!orchil_detail_info(orchil_output_info(pipeline->hlsl)->reflection->details, NULL));
    orchil_error_free(NULL);
    orchil_inspection_free(NULL);
    orchil_options_free(NULL);
    orchil_output_free(NULL);
    orchil_shader_free(NULL);
}
