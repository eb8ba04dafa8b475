// Orchil's C API. cbindgen makes this file from the crate in c-api; do not edit it.
//
// Ownership. A function with a `result` parameter makes a handle, which you free with the `_free`
// function of its type, in any order. Every other pointer that you get lives as long as the handle
// that it came from. The library keeps no pointer that you give it.
//
// Errors. A function that can fail returns a status, and takes `error` last. After a failure
// `*result` is null and `*error` is a handle for you to free; after a success `*error` is null.
// `error` itself may be null. Any other null pointer is ORCHIL_STATUS_INVALID_ARGUMENT, except that
// an `_info` function gives null for null, and a `_free` function ignores it.
//
// Threads. Any number of threads may pass one handle as `const` at once. A call needs up to 512 KiB
// of stack.
//
// Growth. Structs gain fields at their end, and enums gain values. The library allocates every
// struct, and a list is an array of pointers with a count after it, so never rely on a struct's size.
//
// Text is UTF-8 and ends in a zero. A signed number that does not apply is -1.

#ifndef ORCHIL_H
#define ORCHIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended. Treat any value but `ORCHIL_STATUS_OK` as a failure.
enum OrchilStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It succeeded.
    ORCHIL_STATUS_OK = 0,
    // The input is no shader, is damaged, or breaks a rule of its language.
    ORCHIL_STATUS_INVALID_INPUT = 1,
    // The shader uses what the reader, the format or the chosen version of the format lacks.
    ORCHIL_STATUS_UNSUPPORTED = 2,
    // The shader is past one of Orchil's limits.
    ORCHIL_STATUS_LIMIT = 3,
    // An option is unknown, has a wrong value, or does not suit this shader.
    ORCHIL_STATUS_INVALID_OPTION = 4,
    // The options do not pick exactly one entry point.
    ORCHIL_STATUS_ENTRY_POINT = 5,
    // Resources clash, or do not fit the format's slots.
    ORCHIL_STATUS_BINDINGS = 6,
    // The linked stages do not fit together.
    ORCHIL_STATUS_LINK = 7,
    // A bug in Orchil.
    ORCHIL_STATUS_INTERNAL = 8,
    // A pointer is null, or text is not UTF-8.
    ORCHIL_STATUS_INVALID_ARGUMENT = 100,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilStatus OrchilStatus;
#else
typedef uint32_t OrchilStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A stage of a pipeline.
enum OrchilStage
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_STAGE_UNKNOWN,
    ORCHIL_STAGE_VERTEX,
    ORCHIL_STAGE_TESS_CONTROL,
    ORCHIL_STAGE_TESS_EVALUATION,
    ORCHIL_STAGE_GEOMETRY,
    ORCHIL_STAGE_FRAGMENT,
    ORCHIL_STAGE_COMPUTE,
    ORCHIL_STAGE_TASK,
    ORCHIL_STAGE_MESH,
    ORCHIL_STAGE_RAY_GENERATION,
    ORCHIL_STAGE_INTERSECTION,
    ORCHIL_STAGE_ANY_HIT,
    ORCHIL_STAGE_CLOSEST_HIT,
    ORCHIL_STAGE_MISS,
    ORCHIL_STAGE_CALLABLE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilStage OrchilStage;
#else
typedef uint32_t OrchilStage;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A primitive, or a tessellation domain.
enum OrchilPrimitive
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_PRIMITIVE_NONE,
    ORCHIL_PRIMITIVE_POINTS,
    ORCHIL_PRIMITIVE_LINES,
    ORCHIL_PRIMITIVE_LINES_ADJACENCY,
    ORCHIL_PRIMITIVE_LINE_STRIP,
    ORCHIL_PRIMITIVE_TRIANGLES,
    ORCHIL_PRIMITIVE_TRIANGLES_ADJACENCY,
    ORCHIL_PRIMITIVE_TRIANGLE_STRIP,
    ORCHIL_PRIMITIVE_QUADS,
    ORCHIL_PRIMITIVE_ISOLINES,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilPrimitive OrchilPrimitive;
#else
typedef uint32_t OrchilPrimitive;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How the tessellator divides edges.
enum OrchilSpacing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_SPACING_NONE,
    ORCHIL_SPACING_EQUAL,
    ORCHIL_SPACING_FRACTIONAL_EVEN,
    ORCHIL_SPACING_FRACTIONAL_ODD,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilSpacing OrchilSpacing;
#else
typedef uint32_t OrchilSpacing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The order of the tessellator's vertices.
enum OrchilWinding
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_WINDING_NONE,
    ORCHIL_WINDING_CLOCKWISE,
    ORCHIL_WINDING_COUNTER_CLOCKWISE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilWinding OrchilWinding;
#else
typedef uint32_t OrchilWinding;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a written depth relates to the interpolated one.
enum OrchilDepthMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_DEPTH_MODE_NONE,
    ORCHIL_DEPTH_MODE_GREATER,
    ORCHIL_DEPTH_MODE_LESS,
    ORCHIL_DEPTH_MODE_UNCHANGED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilDepthMode OrchilDepthMode;
#else
typedef uint32_t OrchilDepthMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which fragments exclude each other from the critical section.
enum OrchilInterlock
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_INTERLOCK_NONE,
    ORCHIL_INTERLOCK_PIXEL_ORDERED,
    ORCHIL_INTERLOCK_PIXEL_UNORDERED,
    ORCHIL_INTERLOCK_SAMPLE_ORDERED,
    ORCHIL_INTERLOCK_SAMPLE_UNORDERED,
    ORCHIL_INTERLOCK_SHADING_RATE_ORDERED,
    ORCHIL_INTERLOCK_SHADING_RATE_UNORDERED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilInterlock OrchilInterlock;
#else
typedef uint32_t OrchilInterlock;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a workgroup forms quads for derivatives.
enum OrchilDerivativeGroup
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_DERIVATIVE_GROUP_NONE,
    ORCHIL_DERIVATIVE_GROUP_QUADS,
    ORCHIL_DERIVATIVE_GROUP_LINEAR,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilDerivativeGroup OrchilDerivativeGroup;
#else
typedef uint32_t OrchilDerivativeGroup;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a resource is.
enum OrchilResourceKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_RESOURCE_KIND_UNKNOWN,
    ORCHIL_RESOURCE_KIND_UNIFORM_BUFFER,
    ORCHIL_RESOURCE_KIND_STORAGE_BUFFER,
    ORCHIL_RESOURCE_KIND_SAMPLED_IMAGE,
    ORCHIL_RESOURCE_KIND_STORAGE_IMAGE,
    ORCHIL_RESOURCE_KIND_INPUT_ATTACHMENT,
    ORCHIL_RESOURCE_KIND_COMBINED_IMAGE_SAMPLER,
    ORCHIL_RESOURCE_KIND_SAMPLER,
    ORCHIL_RESOURCE_KIND_COMPARISON_SAMPLER,
    ORCHIL_RESOURCE_KIND_ACCELERATION_STRUCTURE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilResourceKind OrchilResourceKind;
#else
typedef uint32_t OrchilResourceKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What is done, or may be done, with a resource.
enum OrchilAccess
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_ACCESS_NONE,
    ORCHIL_ACCESS_READ,
    ORCHIL_ACCESS_WRITE,
    ORCHIL_ACCESS_READ_WRITE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilAccess OrchilAccess;
#else
typedef uint32_t OrchilAccess;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the host puts in a resource.
enum OrchilSource
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_SOURCE_UNKNOWN,
    // What it would have bound to the original binding.
    ORCHIL_SOURCE_DESCRIPTOR,
    ORCHIL_SOURCE_PUSH_CONSTANTS,
    ORCHIL_SOURCE_SHADER_RECORD,
    ORCHIL_SOURCE_WORKGROUP_COUNT,
    ORCHIL_SOURCE_DRAW_PARAMETERS,
    ORCHIL_SOURCE_BUFFER_SIZES,
    ORCHIL_SOURCE_ADDRESS_TABLE,
    ORCHIL_SOURCE_DYNAMIC_OFFSETS,
    ORCHIL_SOURCE_VIEW_RANGE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilSource OrchilSource;
#else
typedef uint32_t OrchilSource;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The numbering that a slot belongs to: HLSL's registers, Metal's slots, the bindings of Vulkan and
// WebGPU, or OpenGL's binding points and units.
enum OrchilSlotKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_SLOT_KIND_UNKNOWN,
    ORCHIL_SLOT_KIND_B,
    ORCHIL_SLOT_KIND_T,
    ORCHIL_SLOT_KIND_U,
    ORCHIL_SLOT_KIND_S,
    ORCHIL_SLOT_KIND_BUFFER,
    ORCHIL_SLOT_KIND_TEXTURE,
    ORCHIL_SLOT_KIND_SAMPLER,
    ORCHIL_SLOT_KIND_DESCRIPTOR,
    ORCHIL_SLOT_KIND_UNIFORM_BLOCK,
    ORCHIL_SLOT_KIND_STORAGE_BLOCK,
    ORCHIL_SLOT_KIND_IMAGE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilSlotKind OrchilSlotKind;
#else
typedef uint32_t OrchilSlotKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the coordinate of an image spans.
enum OrchilImageDimension
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_IMAGE_DIMENSION_UNKNOWN,
    ORCHIL_IMAGE_DIMENSION_D1,
    ORCHIL_IMAGE_DIMENSION_D2,
    ORCHIL_IMAGE_DIMENSION_D3,
    ORCHIL_IMAGE_DIMENSION_CUBE,
    ORCHIL_IMAGE_DIMENSION_BUFFER,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilImageDimension OrchilImageDimension;
#else
typedef uint32_t OrchilImageDimension;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which field of a detail holds its value.
enum OrchilDetailKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // None: the key does not apply.
    ORCHIL_DETAIL_KIND_NULL,
    // `number`, which is 0 or 1.
    ORCHIL_DETAIL_KIND_FLAG,
    // `number`.
    ORCHIL_DETAIL_KIND_NUMBER,
    // `text`.
    ORCHIL_DETAIL_KIND_TEXT,
    // `items`.
    ORCHIL_DETAIL_KIND_LIST,
    // `items`, each of which has a `key`.
    ORCHIL_DETAIL_KIND_RECORD,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilDetailKind OrchilDetailKind;
#else
typedef uint32_t OrchilDetailKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a name stands for.
enum OrchilNameKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    ORCHIL_NAME_KIND_UNKNOWN,
    ORCHIL_NAME_KIND_FUNCTION,
    ORCHIL_NAME_KIND_GLOBAL,
    ORCHIL_NAME_KIND_STRUCT,
    ORCHIL_NAME_KIND_MEMBER,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum OrchilNameKind OrchilNameKind;
#else
typedef uint32_t OrchilNameKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The report of a failed call.
typedef struct OrchilError OrchilError;

// The result of inspecting a shader.
typedef struct OrchilInspection OrchilInspection;

// How to translate. One that does not concern the format or the stage has no effect.
typedef struct OrchilOptions OrchilOptions;

// The result of a translation.
typedef struct OrchilOutput OrchilOutput;

// A shader that has been read.
typedef struct OrchilShader OrchilShader;

// Why a call failed, and where.
typedef struct OrchilErrorInfo {
    // What the call returned.
    OrchilStatus status;
    // A whole message, with the place if there is one.
    const char *message;
    // The source file, if the shader was compiled with debug information; else null.
    const char *file;
    // The line in that file, or in the options file. The first is 1; 0 means unknown.
    uint32_t line;
    // The column in that line, or 0.
    uint32_t column;
    // The function in the shader, or null.
    const char *function;
    // The nearest value that has a name, or null.
    const char *value;
} OrchilErrorInfo;

// One entry point of a shader.
typedef struct OrchilEntryPoint {
    const char *name;
    OrchilStage stage;
} OrchilEntryPoint;

// The execution modes that an entry point states.
typedef struct OrchilModes {
    // What a geometry shader takes, or the tessellation domain.
    OrchilPrimitive input_primitive;
    // What a geometry or mesh shader makes.
    OrchilPrimitive output_primitive;
    // The most vertices of a geometry or mesh shader, or the size of the output patch.
    int64_t output_vertices;
    // The most primitives of a mesh shader.
    int64_t output_primitives;
    // How often a geometry shader runs for each primitive.
    int64_t invocations;
    OrchilSpacing spacing;
    OrchilWinding winding;
    bool point_mode;
    bool early_fragment_tests;
    bool post_depth_coverage;
    OrchilDepthMode depth;
    OrchilInterlock interlock;
    OrchilDerivativeGroup derivative_group;
} OrchilModes;

// The bytes of what an entry point uses besides buffers.
typedef struct OrchilMemory {
    uint64_t workgroup;
    uint64_t task_payload;
    uint64_t ray_payload;
    uint64_t hit_attributes;
    uint64_t callable_data;
} OrchilMemory;

// What it takes to run an entry point, besides its inputs and resources.
typedef struct OrchilExecution {
    // The invocations along x, y and z, with specialization constants at their values. All are 0
    // for a stage without workgroups.
    uint32_t workgroup_size[3];
    // For each axis, the id of the specialization constant that is its size.
    int64_t workgroup_size_ids[3];
    const struct OrchilModes *modes;
    const struct OrchilMemory *memory;
} OrchilExecution;

// A builtin, or what lies at one location: a matrix or an array gives several of these.
typedef struct OrchilVarying {
    // The name of the variable or member, or of the builtin.
    const char *name;
    // Which builtin it is, such as "position"; else null.
    const char *builtin;
    int64_t location;
    int64_t component;
    // Its type at that location, such as "vec3<f32>"; null for a builtin.
    const char *type;
    // Its semantic in HLSL output, or null.
    const char *semantic;
    // Its name in the output, in a format whose host looks it up by name; else null.
    const char *output_name;
    // The semantic that DXC recorded from the source, or null.
    const char *declared_semantic;
    // For a colour output, 0, or 1 for the second source of blending.
    int64_t blend_source;
    // Whether the code reads or writes it.
    bool used;
} OrchilVarying;

// A place in the input.
typedef struct OrchilBinding {
    uint32_t set;
    uint32_t binding;
} OrchilBinding;

// A place in the output.
typedef struct OrchilSlot {
    OrchilSlotKind kind;
    // The register space, descriptor set or group; 0 where the format has none.
    uint32_t space;
    // The first register, slot or binding.
    uint32_t index;
    // The buffer slot of the argument buffer that holds the resource. `index` is then its id in
    // there, and `space` its set.
    int64_t container;
} OrchilSlot;

// One dimension of an array.
typedef struct OrchilArrayDimension {
    // The number of elements, or -1 if it is open or can still be specialized.
    int64_t length;
    // The bytes from one element to the next.
    uint64_t stride;
} OrchilArrayDimension;

// How a matrix is stored.
typedef struct OrchilMatrixLayout {
    // The bytes from one column to the next, or from one row to the next if it is row-major.
    uint32_t stride;
    bool row_major;
} OrchilMatrixLayout;

// A member of a struct.
typedef struct OrchilMember {
    // Its name in the input, or null.
    const char *name;
    // The bytes from the start of the struct.
    uint32_t offset;
    // Its size in bytes, without trailing padding.
    uint64_t size;
    // Its type, or that of its elements: "f32", "vec3<u32>", "mat4x3<f32>" or "struct".
    const char *type;
    // If it is an array, its dimensions, outermost first.
    const struct OrchilArrayDimension *const *array;
    size_t array_count;
    // Null unless it is a matrix, or an array of them.
    const struct OrchilMatrixLayout *matrix;
    // Null unless it is a struct, or an array of them.
    const struct OrchilStruct *layout;
} OrchilMember;

// The layout of a buffer, or of a struct within one.
typedef struct OrchilStruct {
    // Its name in the input, or null.
    const char *name;
    // The bytes up to the end of its last member. An array of open length counts as empty.
    uint64_t size;
    const struct OrchilMember *const *members;
    size_t member_count;
} OrchilStruct;

// The shape of an image.
typedef struct OrchilImageShape {
    OrchilImageDimension dimension;
    bool arrayed;
    bool multisampled;
    // Whether the shader compares it with a depth.
    bool depth;
    // The type of a channel as the shader sees it, such as "f32".
    const char *channel;
    // The declared format of a storage image, such as "rgba8"; else null.
    const char *format;
} OrchilImageShape;

// A value that only one format has. That format's page in the manual lists the keys.
typedef struct OrchilDetail {
    OrchilDetailKind kind;
    // Its name, if it is an item of a record; else null.
    const char *key;
    uint64_t number;
    const char *text;
    const struct OrchilDetail *const *items;
    size_t item_count;
} OrchilDetail;

// Something that the host binds. Where the format has no combined image-samplers, one of those
// gives two resources with the same original binding.
typedef struct OrchilResource {
    // Its name in the input, or that of its block.
    const char *name;
    // Its name in text output; else null.
    const char *output_name;
    OrchilResourceKind kind;
    // What the output may do with it.
    OrchilAccess access;
    // What the input's declaration allows.
    OrchilAccess declared_access;
    // What the code does with its content.
    OrchilAccess actual_access;
    // Whether the entry point's code names it.
    bool used;
    // 1, an array's length, or -1 if the host decides.
    int64_t count;
    OrchilSource source;
    // Null unless the source is a descriptor.
    const struct OrchilBinding *original;
    // Null if it has no place in the output, as in an inspection.
    const struct OrchilSlot *slot;
    // The resource whose overlap made it move, or null.
    const char *displaced_by;
    // Null unless it is a buffer.
    const struct OrchilStruct *layout;
    // Null unless it is an image.
    const struct OrchilImageShape *image;
    int64_t input_attachment_index;
    // A record of what only this format says of it.
    const struct OrchilDetail *details;
} OrchilResource;

// What is declared for one entry point, used or not.
typedef struct OrchilInspectedEntryPoint {
    const struct OrchilEntryPoint *entry_point;
    const struct OrchilExecution *execution;
    const struct OrchilVarying *const *inputs;
    size_t input_count;
    const struct OrchilVarying *const *outputs;
    size_t output_count;
    // Every resource of the shader, and its push constants.
    const struct OrchilResource *const *resources;
    size_t resource_count;
} OrchilInspectedEntryPoint;

// A specialization constant.
typedef struct OrchilConstant {
    int64_t id;
    // Its name, or null.
    const char *name;
    // Its type, such as "u32".
    const char *type;
    // Its default, in the form that the option "constant" takes.
    const char *default_value;
    // The value that is built into the output, or null if the pipeline can still set it.
    const char *value;
    // Whether a workgroup size is this constant, or is computed from it.
    bool sizes_workgroup;
} OrchilConstant;

// What a shader declares. Nothing has a slot or an output name, since nothing is translated.
typedef struct OrchilInspectionInfo {
    // The entry points, in the order of the input.
    const struct OrchilInspectedEntryPoint *const *entry_points;
    size_t entry_point_count;
    // The layouts of the buffers and of the structs in them.
    const struct OrchilStruct *const *structs;
    size_t struct_count;
    // The specialization constants.
    const struct OrchilConstant *const *constants;
    size_t constant_count;
    // The same as JSON.
    const char *json;
} OrchilInspectionInfo;

// A name that is spelt otherwise in the output.
typedef struct OrchilRenaming {
    OrchilNameKind kind;
    // The name as it would have been. That of a member is "Struct.member".
    const char *from;
    // The name in the output.
    const char *to;
} OrchilRenaming;

// How to compile HLSL output.
typedef struct OrchilHlsl {
    // The lowest that the shader can be translated for, such as "6.2".
    const char *lowest_shader_model;
    // The profile for the shader model that was asked for, such as "ps_6_8".
    const char *profile;
    // The arguments that DXC needs besides the file's name.
    const char *const *dxc_flags;
    size_t dxc_flag_count;
    // The same for FXC. There are none unless the shader model is 5.0 or 5.1.
    const char *const *fxc_flags;
    size_t fxc_flag_count;
    // The pipeline's root signature, if the option "root-signature" is set; else null.
    const char *root_signature;
} OrchilHlsl;

// One resource in an argument buffer, or an array of them.
typedef struct OrchilArgument {
    const char *name;
    // Its binding within the set, or -1 for the buffer that holds the sizes of the others.
    int64_t binding;
    // Whether it is a buffer, a texture or a sampler.
    OrchilSlotKind kind;
    // How many resources it holds, or -1 if the host decides.
    int64_t count;
    // The id of its first element, and how far apart the ids of its elements are.
    uint32_t id;
    uint32_t id_step;
    // Under tier 2, the byte offset of its first element, and the bytes from one to the next.
    uint32_t offset;
    uint32_t stride;
    // For a dynamic buffer, the entry of the dynamic offsets for its first element.
    int64_t dynamic_offset;
    bool used;
} OrchilArgument;

// The argument buffer of one descriptor set.
typedef struct OrchilArgumentBuffer {
    uint32_t set;
    // The buffer slot to bind it at.
    uint32_t slot;
    // Its bytes, without the arrays that have no length.
    uint32_t size;
    // All that the set declares, used or not, in the order of the ids.
    const struct OrchilArgument *const *members;
    size_t member_count;
} OrchilArgumentBuffer;

// How to compile and bind MSL output.
typedef struct OrchilMsl {
    // The lowest language version that the output compiles with, such as "2.4".
    const char *lowest_version;
    // The descriptor sets that are argument buffers.
    const struct OrchilArgumentBuffer *const *argument_buffers;
    size_t argument_buffer_count;
} OrchilMsl;

// The description of one translated entry point. docs/reflection.md explains each field.
typedef struct OrchilReflection {
    // The format's name, such as "hlsl".
    const char *format;
    // The entry point that was translated.
    const struct OrchilEntryPoint *entry_point;
    // Its name in the output.
    const char *output_name;
    // Its workgroup size, modes and memory.
    const struct OrchilExecution *execution;
    const struct OrchilVarying *const *inputs;
    size_t input_count;
    const struct OrchilVarying *const *outputs;
    size_t output_count;
    // The resources that it uses, and the buffers that translation has added.
    const struct OrchilResource *const *resources;
    size_t resource_count;
    // The layouts of its buffers and of the structs in them.
    const struct OrchilStruct *const *structs;
    size_t struct_count;
    // The specialization constants of the input.
    const struct OrchilConstant *const *constants;
    size_t constant_count;
    // The module-scope names that had to change.
    const struct OrchilRenaming *const *renamed;
    size_t renamed_count;
    // Null unless the format is HLSL.
    const struct OrchilHlsl *hlsl;
    // Null unless the format is MSL.
    const struct OrchilMsl *msl;
    // A record of what another format has to say.
    const struct OrchilDetail *details;
} OrchilReflection;

// What a translation gave.
typedef struct OrchilOutputInfo {
    // Text in UTF-8, or little-endian SPIR-V. It is aligned to 4 bytes, and a zero follows it.
    const char *code;
    // The bytes of the code, without that zero.
    size_t code_size;
    // What to bind where.
    const struct OrchilReflection *reflection;
    // The same as JSON.
    const char *reflection_json;
    // What the caller may not expect.
    const char *const *warnings;
    size_t warning_count;
} OrchilOutputInfo;

// What a shader holds.
typedef struct OrchilShaderInfo {
    // Its entry points, in the order of the input.
    const struct OrchilEntryPoint *const *entry_points;
    size_t entry_point_count;
} OrchilShaderInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *orchil_version(void);

// What an error says.
const struct OrchilErrorInfo *orchil_error_info(const struct OrchilError *error);

// Frees an error.
void orchil_error_free(struct OrchilError *error);

// Finds what a shader declares. Of the options, only "entry", "stage" and "constant" count.
OrchilStatus orchil_inspect(const struct OrchilShader *shader,
                            const struct OrchilOptions *options,
                            struct OrchilInspection **result,
                            struct OrchilError **error);

// What an inspection found.
const struct OrchilInspectionInfo *orchil_inspection_info(const struct OrchilInspection *inspection);

// Frees an inspection.
void orchil_inspection_free(struct OrchilInspection *inspection);

// Makes the default options, which translate to HLSL.
OrchilStatus orchil_options_new(struct OrchilOptions **result, struct OrchilError **error);

// Copies options, with their linked shaders.
OrchilStatus orchil_options_clone(const struct OrchilOptions *options,
                                  struct OrchilOptions **result,
                                  struct OrchilError **error);

// Does what the command's flag `--key value` does. A switch takes "true" or "false", and a flag
// that may be repeated adds to its list.
OrchilStatus orchil_options_set(struct OrchilOptions *options,
                                const char *key,
                                const char *value,
                                struct OrchilError **error);

// Applies the text of an options file, of `size` bytes. `format`, such as "msl", becomes the format
// and picks the file's table. If it is null, the file's own `format` key or the options decide.
// After a failure the options are as they were.
OrchilStatus orchil_options_set_toml(struct OrchilOptions *options,
                                     const char *text,
                                     size_t size,
                                     const char *format,
                                     struct OrchilError **error);

// Adds a stage of the pipeline, with which each translated shader is checked and linked. A shader's
// own stage is passed over, so one set of options can hold every stage. The options keep what they
// need, so the shader may be freed.
OrchilStatus orchil_options_link(struct OrchilOptions *options,
                                 const struct OrchilShader *shader,
                                 struct OrchilError **error);

// Frees options.
void orchil_options_free(struct OrchilOptions *options);

// Translates one entry point. If the shader has several, the options "entry" and "stage" pick it.
OrchilStatus orchil_translate(const struct OrchilShader *shader,
                              const struct OrchilOptions *options,
                              struct OrchilOutput **result,
                              struct OrchilError **error);

// The code, reflection and warnings of a translation.
const struct OrchilOutputInfo *orchil_output_info(const struct OrchilOutput *output);

// Frees an output.
void orchil_output_free(struct OrchilOutput *output);

// The item of a record that has this key, or null if there is none.
const struct OrchilDetail *orchil_detail_info(const struct OrchilDetail *record, const char *key);

// Reads `size` bytes of SPIR-V, in either byte order and at any alignment, or of Orchil's IR text.
OrchilStatus orchil_shader_read(const void *data,
                                size_t size,
                                struct OrchilShader **result,
                                struct OrchilError **error);

// The entry points of a shader.
const struct OrchilShaderInfo *orchil_shader_info(const struct OrchilShader *shader);

// Frees a shader.
void orchil_shader_free(struct OrchilShader *shader);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ORCHIL_H */
