// Draws the OpenGL example's scene with Vulkan and the original shaders, and compares the pictures.
//
//     vulkan_picture lit.vert.spv lit.frag.spv lit.png
//
// It is meant for a software driver, whose memory is all visible to the host. It destroys nothing.

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#include "check.h"
#include "scene.h"

#define VK(call) CHECK((call) == VK_SUCCESS)
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

static const VkFormat COLOUR = VK_FORMAT_R8G8B8A8_UNORM, DEPTH = VK_FORMAT_D32_SFLOAT;
static const VkRect2D AREA = {{0, 0}, {PICTURE_SIDE, PICTURE_SIDE}};

static VkDevice device;
static VkCommandBuffer commands;

static void open_device(void) {
    VkInstance instance;
    VkApplicationInfo *application = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    VK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application),
                        NULL, &instance));
    VkPhysicalDevice all[16], software = NULL;
    uint32_t count = 16;
    VK(vkEnumeratePhysicalDevices(instance, &count, all));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? all[i] : software;
    }
    CHECK(software);
    VK(vkCreateDevice(software, INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
        .pNext = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                      .dynamicRendering = VK_TRUE),
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                  .pQueuePriorities = &(float){1})), NULL, &device));

    VkCommandPool pool;
    VK(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .flags = 0), NULL, &pool));
    VK(vkAllocateCommandBuffers(device, INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool, .commandBufferCount = 1), &commands));
    VK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
}

static VkDeviceMemory allocate(VkDeviceSize size) {
    VkDeviceMemory memory;
    VK(vkAllocateMemory(device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = size), NULL, &memory));
    return memory;
}

typedef struct {
    VkBuffer handle;
    void *mapped;
} Buffer;

static Buffer make_buffer(const void *contents, size_t size, VkBufferUsageFlags usage) {
    Buffer buffer;
    VkMemoryRequirements needs;
    VK(vkCreateBuffer(device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = usage), NULL, &buffer.handle));
    vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
    VkDeviceMemory memory = allocate(needs.size);
    VK(vkBindBufferMemory(device, buffer.handle, memory, 0));
    VK(vkMapMemory(device, memory, 0, size, 0, &buffer.mapped));
    memcpy(buffer.mapped, contents, size);
    return buffer;
}

typedef struct {
    VkImage handle;
    VkImageView view;
    VkBufferImageCopy whole;
} Image;

static Image make_image(uint32_t side, VkFormat format, VkImageUsageFlags usage) {
    VkImageAspectFlags aspect = format == DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageSubresourceRange range = {aspect, 0, 1, 0, 1};
    Image image = {.whole = {.imageSubresource = {aspect, 0, 0, 1}, .imageExtent = {side, side, 1}}};
    VkMemoryRequirements needs;
    VK(vkCreateImage(device, INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
        .format = format, .extent = {side, side, 1}, .mipLevels = 1, .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT, .usage = usage), NULL, &image.handle));
    vkGetImageMemoryRequirements(device, image.handle, &needs);
    VK(vkBindImageMemory(device, image.handle, allocate(needs.size), 0));
    VK(vkCreateImageView(device, INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = image.handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = range), NULL, &image.view));
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        0, 0, NULL, 0, NULL, 1, INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = image.handle, .subresourceRange = range));
    return image;
}

static void wait_for_writes(void) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
        INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT), 0, NULL, 0, NULL);
}

static VkDescriptorImageInfo upload_texture(const Scene *scene) {
    Image image = make_image(TEXTURE_SIDE, COLOUR, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    Buffer texels = make_buffer(scene->albedo, sizeof scene->albedo, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    vkCmdCopyBufferToImage(commands, texels.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &image.whole);
    wait_for_writes();
    VkSampler sampler;
    VK(vkCreateSampler(device, INFO(VkSamplerCreateInfo, SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR), NULL, &sampler));
    return (VkDescriptorImageInfo){sampler, image.view, VK_IMAGE_LAYOUT_GENERAL};
}

static VkDescriptorBufferInfo upload_uniforms(const void *contents, size_t size) {
    return (VkDescriptorBufferInfo){make_buffer(contents, size, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT).handle, 0, size};
}

static VkPipelineLayout bind_resources(const Scene *scene) {
    const VkDescriptorType uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const VkShaderStageFlags stages = VK_SHADER_STAGE_ALL_GRAPHICS;
    const VkDescriptorSetLayoutBinding bindings[2][2] = {
        {{0, uniform, 1, stages, NULL}, {1, uniform, 1, stages, NULL}}, {{0, texture, 1, stages, NULL}}};
    VkDescriptorSetLayout layouts[2];
    for (uint32_t set = 0; set < 2; set++) {
        VK(vkCreateDescriptorSetLayout(device, INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = 2 - set, .pBindings = bindings[set]), NULL, &layouts[set]));
    }
    VkPipelineLayout layout;
    VK(vkCreatePipelineLayout(device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 2, .pSetLayouts = layouts, .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){stages, 0, sizeof scene->model}), NULL, &layout));

    VkDescriptorPool pool;
    VkDescriptorSet sets[2];
    VK(vkCreateDescriptorPool(device, INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 2,
        .poolSizeCount = 2, .pPoolSizes = (VkDescriptorPoolSize[]){{uniform, 2}, {texture, 1}}), NULL, &pool));
    VK(vkAllocateDescriptorSets(device, INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool, .descriptorSetCount = 2, .pSetLayouts = layouts), sets));
    VkDescriptorBufferInfo buffers[2] = {upload_uniforms(&scene->camera, sizeof scene->camera),
                                         upload_uniforms(&scene->lighting, sizeof scene->lighting)};
    VkDescriptorImageInfo image = upload_texture(scene);
    vkUpdateDescriptorSets(device, 1, INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = sets[0],
        .descriptorCount = 2, .descriptorType = uniform, .pBufferInfo = buffers), 0, NULL);
    vkUpdateDescriptorSets(device, 1, INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = sets[1],
        .descriptorCount = 1, .descriptorType = texture, .pImageInfo = &image), 0, NULL);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 2, sets, 0, NULL);
    vkCmdPushConstants(commands, layout, stages, 0, sizeof scene->model, scene->model);
    return layout;
}

static VkPipelineShaderStageCreateInfo load_stage(const char *path, VkShaderStageFlagBits stage) {
    static uint32_t words[1 << 14];
    size_t size = read_file(path, words, sizeof words);
    VkShaderModule module;
    VK(vkCreateShaderModule(device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size,
        .pCode = words), NULL, &module));
    return *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                 .module = module, .pName = "main");
}

static void bind_pipeline(VkPipelineLayout layout, const char *vertex, const char *fragment) {
    VkPipelineShaderStageCreateInfo stages[2] = {load_stage(vertex, VK_SHADER_STAGE_VERTEX_BIT),
                                                 load_stage(fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
    const VkFormat vector = VK_FORMAT_R32G32B32A32_SFLOAT;
    const VkVertexInputAttributeDescription attributes[3] = {{0, 0, vector, 0}, {1, 0, vector, 16}, {2, 0, vector, 32}};
    VkPipeline pipeline;
    VK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, INFO(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
            .pColorAttachmentFormats = &COLOUR, .depthAttachmentFormat = DEPTH),
        .stageCount = 2, .pStages = stages, .layout = layout,
        .pVertexInputState = INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = 1,
            .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof(Vertex)},
            .vertexAttributeDescriptionCount = 3, .pVertexAttributeDescriptions = attributes),
        .pInputAssemblyState = INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1, .pViewports = &(VkViewport){0, 0, PICTURE_SIDE, PICTURE_SIDE, 0, 1},
            .scissorCount = 1, .pScissors = &AREA),
        .pRasterizationState = INFO(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .lineWidth = 1),
        .pMultisampleState = INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pDepthStencilState = INFO(VkPipelineDepthStencilStateCreateInfo, PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS),
        .pColorBlendState = INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf})),
        NULL, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

static VkRenderingAttachmentInfo cleared(Image image, VkClearValue value) {
    return *INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = image.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue = value);
}

typedef unsigned char Picture[PICTURE_SIDE * PICTURE_SIDE][4];

static void draw(const Scene *scene, Picture picture) {
    Image colour = make_image(PICTURE_SIDE, COLOUR, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    Image depth = make_image(PICTURE_SIDE, DEPTH, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    VkClearValue background;
    memcpy(background.color.float32, scene->background, sizeof scene->background);
    VkRenderingAttachmentInfo targets[2] = {cleared(colour, background), cleared(depth, (VkClearValue){.depthStencil = {1, 0}})};
    Buffer vertices = make_buffer(scene->vertices, sizeof scene->vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    Buffer result = make_buffer(picture, sizeof(Picture), VK_BUFFER_USAGE_TRANSFER_DST_BIT);

    vkCmdBeginRendering(commands, INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = AREA, .layerCount = 1,
        .colorAttachmentCount = 1, .pColorAttachments = &targets[0], .pDepthAttachment = &targets[1]));
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices.handle, &(VkDeviceSize){0});
    vkCmdDraw(commands, VERTEX_COUNT, 1, 0, 0);
    vkCmdEndRendering(commands);
    wait_for_writes();
    vkCmdCopyImageToBuffer(commands, colour.handle, VK_IMAGE_LAYOUT_GENERAL, result.handle, 1, &colour.whole);
    VK(vkEndCommandBuffer(commands));

    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    VK(vkQueueSubmit(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(queue));
    memcpy(picture, result.mapped, sizeof(Picture));
}

static void load_picture(const char *path, Picture picture) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    CHECK(png_image_begin_read_from_file(&image, path));
    CHECK(image.width == PICTURE_SIDE && image.height == PICTURE_SIDE);
    image.format = PNG_FORMAT_RGBA;
    CHECK(png_image_finish_read(&image, NULL, picture, 0, NULL));
}

int main(int argc, char **argv) {
    static Picture vulkan, other;
    CHECK(argc == 4);
    const Scene *scene = make_scene();
    open_device();
    bind_pipeline(bind_resources(scene), argv[1], argv[2]);
    draw(scene, vulkan);
    load_picture(argv[3], other);

    int covered = 0, differing = 0;
    for (int i = 0; i < PICTURE_SIDE * PICTURE_SIDE; i++) {
        int differs = 0;
        for (int channel = 0; channel < 4; channel++) {
            differs |= abs(vulkan[i][channel] - other[i][channel]) > 2;
        }
        differing += differs;
        covered += memcmp(vulkan[i], vulkan[0], 4) != 0;
    }
    printf("the torus covers %d pixels, and %d differ by more than 2 of 255\n", covered, differing);
    // The two APIs may give a pixel that lies exactly on an edge to different triangles.
    CHECK(covered > PICTURE_SIDE * PICTURE_SIDE / 4 && differing <= covered / 1000);
    return 0;
}
