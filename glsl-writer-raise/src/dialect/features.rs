//! Which versions have which feature, in the core language or through an extension.

use crate::Version;

/// An extension, and the first version in which we use it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extension {
    pub name: &'static str,
    pub since: u16,
}

/// How one API comes by a feature.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    /// The first version whose core language has it.
    pub core: Option<u16>,
    pub extension: Option<Extension>,
}

/// Something that not every version has.
#[derive(Debug)]
pub(crate) struct Feature {
    /// What a message calls it.
    pub name: &'static str,
    pub desktop: Support,
    pub es: Support,
}

const NEVER: Support = Support {
    core: None,
    extension: None,
};

const fn core(number: u16) -> Support {
    Support {
        core: Some(number),
        extension: None,
    }
}

const fn extension(name: &'static str, since: u16) -> Support {
    NEVER.or(name, since)
}

impl Support {
    const fn or(self, name: &'static str, since: u16) -> Self {
        Self {
            extension: Some(Extension { name, since }),
            ..self
        }
    }

    /// The first version that has the feature in either way.
    pub(crate) fn first(self) -> Option<u16> {
        self.extension.map(|it| it.since).or(self.core)
    }
}

impl Feature {
    pub(crate) fn support(&self, version: Version) -> Support {
        if version.is_es() {
            self.es
        } else {
            self.desktop
        }
    }
}

impl Version {
    /// Whether it has a feature without an extension.
    pub(crate) fn has(self, feature: &Feature) -> bool {
        (feature.support(self).core).is_some_and(|number| number <= self.number())
    }
}

/// WebGL has [`WEBGL_CLIP_CULL_DISTANCE`] in its place.
pub(crate) const CLIP_CULL_DISTANCE: &str = "GL_EXT_clip_cull_distance";
pub(crate) const WEBGL_CLIP_CULL_DISTANCE: &str = "GL_ANGLE_clip_cull_distance";

const fn gpu_shader5(es: Support) -> [Support; 2] {
    [core(400).or("GL_ARB_gpu_shader5", 330), es]
}

const fn subgroup(name: &'static str) -> [Support; 2] {
    [extension(name, 430), extension(name, 310)]
}

macro_rules! features {
    ($($feature:ident $name:literal = $support:expr;)*) => {$(
        pub(crate) static $feature: Feature = Feature {
            name: $name,
            desktop: $support[0],
            es: $support[1],
        };
    )*};
}

// Each row gives desktop OpenGL's support, then that of OpenGL ES.
features! {
    // Stages and their modes.
    COMPUTE "a compute shader" = [core(430).or("GL_ARB_compute_shader", 420), core(310)];
    GEOMETRY "a geometry shader" = [core(330), core(320).or("GL_EXT_geometry_shader", 310)];
    GEOMETRY_INVOCATIONS "an instanced geometry shader" = gpu_shader5(core(310));
    STREAMS "a second vertex stream" = gpu_shader5(NEVER);
    TESSELLATION "tessellation" = [
        core(400).or("GL_ARB_tessellation_shader", 330),
        core(320).or("GL_EXT_tessellation_shader", 310),
    ];
    EARLY_TESTS "early fragment tests" =
        [core(420).or("GL_ARB_shader_image_load_store", 330), core(310)];
    POST_DEPTH_COVERAGE "post-depth coverage" =
        [extension("GL_ARB_post_depth_coverage", 420), NEVER];
    INTERLOCK "a fragment interlock" = [extension("GL_ARB_fragment_shader_interlock", 450), NEVER];
    DEPTH_LAYOUT "a promise about written depth" = [core(420), NEVER];
    MULTIVIEW "multiview" = [extension("GL_OVR_multiview2", 330), extension("GL_OVR_multiview2", 300)];

    // Inputs and outputs.
    VARYING_LOCATIONS "a location on a varying" =
        [core(410).or("GL_ARB_separate_shader_objects", 330), core(310)];
    UNMATCHED_INVARIANCE "an invariant output for a plain input" = [core(420), core(300)];
    TRANSFORM_FEEDBACK "transform feedback" = [core(440).or("GL_ARB_enhanced_layouts", 410), NEVER];
    COMPONENTS "a component within a location" = [core(440), NEVER];
    NO_PERSPECTIVE "interpolation without perspective" =
        [core(330), extension("GL_NV_shader_noperspective_interpolation", 300)];
    INTERPOLATION_FUNCTIONS "an interpolation function" =
        gpu_shader5(core(320).or("GL_OES_shader_multisample_interpolation", 310));
    SAMPLE_INTERPOLATION "interpolation at each sample" =
        gpu_shader5(core(320).or("GL_OES_shader_multisample_interpolation", 300));
    SAMPLE_VARIABLES "the sample index, position or mask" =
        [core(400), core(320).or("GL_OES_sample_variables", 310)];
    BARYCENTRICS "barycentric coordinates" = [
        extension("GL_EXT_fragment_shader_barycentric", 450),
        extension("GL_EXT_fragment_shader_barycentric", 320),
    ];
    DUAL_SOURCE "dual-source blending" = [core(330), extension("GL_EXT_blend_func_extended", 300)];
    FRAMEBUFFER_FETCH "framebuffer fetch" = [
        extension("GL_EXT_shader_framebuffer_fetch", 330),
        extension("GL_EXT_shader_framebuffer_fetch", 300),
    ];
    DOUBLE_ATTRIBUTES "a 64-bit vertex attribute" = [core(410), NEVER];
    CLIP_DISTANCE "a clip distance" = [core(330), extension(CLIP_CULL_DISTANCE, 300)];
    CULL_DISTANCE "a cull distance" =
        [core(450).or("GL_ARB_cull_distance", 330), extension(CLIP_CULL_DISTANCE, 300)];
    GEOMETRY_POINT_SIZE "a point size in a geometry shader" =
        [core(330), extension("GL_EXT_geometry_point_size", 310)];
    TESSELLATION_POINT_SIZE "a point size in a tessellation shader" =
        [core(330), extension("GL_EXT_tessellation_point_size", 310)];
    DRAW_PARAMETERS "a draw parameter" = [core(460), NEVER];
    PRIMITIVE_ID "the primitive id" = [core(330), core(320).or("GL_EXT_geometry_shader", 310)];
    FRAGMENT_LAYER "the layer in a fragment shader" =
        [core(430), core(320).or("GL_EXT_geometry_shader", 310)];
    FRAGMENT_VIEWPORT "the viewport index in a fragment shader" =
        [core(430), extension("GL_OES_viewport_array", 320)];
    VIEWPORTS "the viewport index" =
        [core(410).or("GL_ARB_viewport_array", 330), extension("GL_OES_viewport_array", 320)];
    EARLY_LAYER "a layer or viewport index that no geometry shader writes" =
        [extension("GL_ARB_shader_viewport_layer_array", 410), NEVER];
    HELPER_INVOCATION "asking for helper invocations" = [core(450), core(310)];
    STENCIL_EXPORT "writing the stencil reference" =
        [extension("GL_ARB_shader_stencil_export", 330), NEVER];

    // Types and arithmetic.
    DOUBLES "a 64-bit float" = [core(400).or("GL_ARB_gpu_shader_fp64", 330), NEVER];
    LONG_INTEGERS "a 64-bit integer" = [extension("GL_ARB_gpu_shader_int64", 400), NEVER];
    ARRAYS_OF_ARRAYS "an array of arrays" =
        [core(430).or("GL_ARB_arrays_of_arrays", 330), core(310)];
    PRECISE "exact arithmetic" = [core(400), core(320)];
    FMA "fused multiply-add" = [core(400), core(320)];
    BIT_FUNCTIONS "bit fields and bit counts" = [core(400), core(310)];
    PACK_BYTES "packing of normalized integers" = [core(420), core(310)];
    PACK_HALVES "packing of 16-bit floats" =
        [core(420).or("GL_ARB_shading_language_packing", 330), core(300)];
    INTEGER_MIX "choosing between integers for each component" = [core(450), core(310)];
    DERIVATIVE_CONTROL "a fine derivative" =
        [core(450).or("GL_ARB_derivative_control", 400), NEVER];
    CLOCK "the shader clock" = [extension("GL_ARB_shader_clock", 450), NEVER];

    // Resources.
    BINDINGS "a stated binding" = [core(420), core(310)];
    STORAGE_BUFFERS "a storage buffer" =
        [core(430).or("GL_ARB_shader_storage_buffer_object", 420), core(310)];
    STORAGE_IMAGES "a storage image" =
        [core(420).or("GL_ARB_shader_image_load_store", 330), core(310)];
    UNIFORM_RESOURCE_INDICES "a computed index into samplers or uniform blocks" =
        [core(400), core(320)];
    STORAGE_RESOURCE_INDICES "a computed index into storage images or blocks" = [core(400), NEVER];
    MORE_FORMATS "a storage image of this format" =
        [core(330), extension("GL_NV_image_formats", 310)];
    UNFORMATTED_WRITES "a storage image without a format" = [core(330), NEVER];
    UNFORMATTED_READS "reading a storage image without a format" =
        [extension("GL_EXT_shader_image_load_formatted", 420), NEVER];
    READ_WRITE_IMAGES "reading and writing one image whose format is not r32" = [core(330), NEVER];
    MULTISAMPLED_STORAGE "a multisampled storage image" = [core(330), NEVER];
    IMAGE_ATOMICS "an atomic on an image" =
        [core(330), core(320).or("GL_OES_shader_image_atomic", 310)];
    IMAGE_SIZE "the size of a storage image" =
        [core(430).or("GL_ARB_shader_image_size", 420), core(310)];
    MEMORY_BARRIERS "a memory barrier" = [core(420), core(310)];
    MEMORY_BARRIER_KINDS "a barrier for one kind of memory" = [core(430), core(310)];
    ONE_DIMENSION "a 1D image" = [core(330), NEVER];
    CUBE_ARRAYS "an array of cube maps" = [
        core(400).or("GL_ARB_texture_cube_map_array", 330),
        core(320).or("GL_EXT_texture_cube_map_array", 310),
    ];
    TEXEL_BUFFERS "a texel buffer" = [core(330), core(320).or("GL_EXT_texture_buffer", 310)];
    MULTISAMPLING "a multisampled image" = [core(330), core(310)];
    MULTISAMPLED_ARRAYS "a multisampled image with layers" =
        [core(330), core(320).or("GL_OES_texture_storage_multisample_2d_array", 310)];

    // Sampling.
    GATHER "a gather from a cube map" = [core(400), core(310)];
    GATHER_OFFSETS "a gather at a computed offset" =
        [core(400), core(320).or("GL_EXT_gpu_shader5", 310)];
    SHADOW_LOD "a depth comparison in layers or a cube with a level, bias or offset" =
        [extension("GL_EXT_texture_shadow_lod", 330), extension("GL_EXT_texture_shadow_lod", 300)];
    QUERY_LOD "asking for the level of detail" = [core(400), NEVER];
    QUERY_LEVELS "asking for the number of levels" =
        [core(430).or("GL_ARB_texture_query_levels", 330), NEVER];
    QUERY_SAMPLES "asking for the number of samples" =
        [core(450).or("GL_ARB_shader_texture_image_samples", 430), NEVER];
    RESIDENCY "sparse residency" = [extension("GL_ARB_sparse_texture2", 450), NEVER];
    LOD_CLAMP "a least level of detail" = [extension("GL_ARB_sparse_texture_clamp", 450), NEVER];

    // Subgroups.
    SUBGROUP_BASIC "a subgroup" = subgroup("GL_KHR_shader_subgroup_basic");
    SUBGROUP_VOTE "a subgroup vote" = subgroup("GL_KHR_shader_subgroup_vote");
    SUBGROUP_BALLOT "a subgroup ballot" = subgroup("GL_KHR_shader_subgroup_ballot");
    SUBGROUP_SHUFFLE "a subgroup shuffle" = subgroup("GL_KHR_shader_subgroup_shuffle");
    SUBGROUP_RELATIVE "a relative shuffle" = subgroup("GL_KHR_shader_subgroup_shuffle_relative");
    SUBGROUP_ARITHMETIC "subgroup arithmetic" = subgroup("GL_KHR_shader_subgroup_arithmetic");
    SUBGROUP_CLUSTERED "a clustered reduction" = subgroup("GL_KHR_shader_subgroup_clustered");
    SUBGROUP_QUAD "a quad operation" = subgroup("GL_KHR_shader_subgroup_quad");
}
