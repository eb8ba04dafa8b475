// The part of calls.h that checks what right calls give.

static OrchilShader *read_text(const char *text) {
    return read_bytes(text, strlen(text));
}

static void test_inspection(const Pipeline *pipeline) {
    OrchilShader *shader = read_text(
        "%spare:ptr<handle, sampler> = var [@binding(2, 3)]\n"
        "%count = @compute @workgroup_size(8, 4, 1) func():void {\n"
        "  $B1: {\n"
        "    ret\n"
        "  }\n"
        "}\n");
    const OrchilShaderInfo *listed = orchil_shader_info(shader);
    CHECK(listed->entry_point_count == 1 && same(listed->entry_points[0]->name, "count"));

    OrchilInspection *inspection;
    SUCCEEDS(orchil_inspect(shader, pipeline->options, &inspection, &error));
    orchil_shader_free(shader);
    const OrchilInspectionInfo *found = orchil_inspection_info(inspection);
    const OrchilInspectedEntryPoint *entry = found->entry_points[0];
    CHECK(entry->entry_point->stage == ORCHIL_STAGE_COMPUTE);
    CHECK(entry->execution->workgroup_size[1] == 4 && entry->execution->workgroup_size_ids[1] == -1);
    CHECK(entry->execution->modes->depth == ORCHIL_DEPTH_MODE_NONE);
    CHECK(entry->resource_count == 1);
    const OrchilResource *spare = entry->resources[0];
    CHECK(spare->kind == ORCHIL_RESOURCE_KIND_SAMPLER && !spare->used && !spare->slot);
    CHECK(spare->original->set == 2 && spare->original->binding == 3);
    CHECK(strstr(found->json, "\"spare\""));
    orchil_inspection_free(inspection);
}

static void test_reflection(const Pipeline *pipeline) {
    const OrchilOutputInfo *output = orchil_output_info(pipeline->hlsl);
    CHECK(strlen(output->code) == output->code_size && strstr(output->code, "SV_Target0"));
    CHECK(output->warning_count == 0 && strstr(output->reflection_json, "\"ps_6_8\""));

    const OrchilReflection *it = output->reflection;
    CHECK(same(it->format, "hlsl") && it->entry_point->stage == ORCHIL_STAGE_FRAGMENT);
    CHECK(same(it->hlsl->profile, "ps_6_8") && !it->hlsl->root_signature && !it->msl);
    CHECK(it->inputs[1]->location == 2 && same(it->inputs[1]->type, "vec3<f32>"));
    CHECK(it->output_count == 1 && same(it->outputs[0]->name, "colour"));
    CHECK(it->constant_count == 1 && same(it->constants[0]->default_value, "4"));

    CHECK(it->resource_count == 3);
    const OrchilResource *lighting = it->resources[0], *albedo = it->resources[1];
    CHECK(lighting->slot->kind == ORCHIL_SLOT_KIND_B && lighting->slot->index == 1);
    const OrchilMember *lights = lighting->layout->members[1];
    CHECK(lights->offset == 16 && lights->array[0]->length == 8 && lights->array[0]->stride == 32);
    CHECK(same(lights->layout->members[2]->name, "colour") && !lights->matrix);
    CHECK(albedo->image->dimension == ORCHIL_IMAGE_DIMENSION_D2 && albedo->slot->space == 1);
    CHECK(albedo->actual_access == ORCHIL_ACCESS_READ && !albedo->layout);
}

static void test_formats(const Pipeline *pipeline) {
    OrchilOutput *output = translate_with(pipeline->vertex, pipeline, "format", "spirv");
    const OrchilOutputInfo *it = orchil_output_info(output);
    CHECK(it->code_size % 4 == 0 && *(const uint32_t *)(const void *)it->code == 0x07230203);
    orchil_output_free(output);

    output = translate_with(pipeline->vertex, pipeline, "format", "msl");
    it = orchil_output_info(output);
    CHECK(strstr(it->code, "[[position]]") && it->reflection->msl->lowest_version);
    orchil_output_free(output);

    output = translate_with(pipeline->fragment, pipeline, "format", "glsl");
    const OrchilDetail *details = orchil_output_info(output)->reflection->details;
    CHECK(same(orchil_detail_info(details, "version")->text, "450"));
    CHECK(orchil_detail_info(details, "extensions")->kind == ORCHIL_DETAIL_KIND_LIST);
    CHECK(!orchil_detail_info(details, "absent"));
    orchil_output_free(output);

    output = translate_with(pipeline->fragment, pipeline, "format", "wgsl");
    CHECK(strstr(orchil_output_info(output)->code, "@fragment"));
    orchil_output_free(output);

    output = translate_with(pipeline->vertex, pipeline, "root-signature", "true");
    CHECK(strstr(orchil_output_info(output)->reflection->hlsl->root_signature, "DescriptorTable"));
    orchil_output_free(output);

    output = translate_with(pipeline->fragment, pipeline, "constant", "ABSENT=1");
    it = orchil_output_info(output);
    CHECK(it->warning_count == 1 && strstr(it->warnings[0], "ABSENT"));
    orchil_output_free(output);
}

static void test_options_file(const Pipeline *pipeline) {
    OrchilOptions *options = with(pipeline->options, "entry-name", "shade");
    const char *text = "[msl]\nshift = [\"buffer=5\"]\n";
    SUCCEEDS(orchil_options_set_toml(options, text, strlen(text), "msl", &error));

    OrchilError *refusal;
    text = "entry-name = \"other\"\nflip-y = 3\n";
    CHECK(orchil_options_set_toml(options, text, strlen(text), NULL, &refusal) != ORCHIL_STATUS_OK);
    CHECK(orchil_error_info(refusal)->line == 2);
    orchil_error_free(refusal);

    SUCCEEDS(orchil_options_set(options, "argument-buffer", "1", &error));
    OrchilOutput *output = translate(pipeline->fragment, options);
    const OrchilReflection *it = orchil_output_info(output)->reflection;
    CHECK(same(it->output_name, "shade") && it->resources[0]->slot->index >= 5);
    const OrchilArgumentBuffer *set = it->msl->argument_buffers[0];
    CHECK(set->member_count == 2 && set->members[1]->kind == ORCHIL_SLOT_KIND_SAMPLER);
    CHECK(it->resources[0]->slot->container == -1 && it->resources[1]->slot->container == set->slot);
    orchil_output_free(output);
    orchil_options_free(options);
}

static void test_place_of_a_refusal(const Pipeline *pipeline) {
    OrchilShader *shader = read_text(
        "%main = @fragment func(%x:f32 [@location(0)]):f32 [@location(0)] {\n"
        "  $B1: {\n"
        "    %wide:f64 = convert %x @line(\"common.glsl\", 7, 12)\n"
        "    %square:f64 = mul %wide, %wide @line(\"common.glsl\", 7, 12)\n"
        "    %narrow:f32 = convert %square @line(\"common.glsl\", 7, 12)\n"
        "    ret %narrow\n"
        "  }\n"
        "}\n");
    OrchilOptions *options;
    SUCCEEDS(orchil_options_new(&options, &error));
    SUCCEEDS(orchil_options_set(options, "format", "msl", &error));
    OrchilOutput *output = pipeline->hlsl;
    OrchilError *refusal;
    CHECK(orchil_translate(shader, options, &output, &refusal) == ORCHIL_STATUS_UNSUPPORTED);
    const OrchilErrorInfo *it = orchil_error_info(refusal);
    CHECK(same(it->file, "common.glsl") && it->line == 7 && it->column == 12);
    CHECK(strstr(it->function, "main") && !output);
    orchil_error_free(refusal);
    orchil_options_free(options);
    orchil_shader_free(shader);
}
