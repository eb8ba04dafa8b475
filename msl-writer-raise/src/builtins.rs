//! The builtin inputs and outputs that are attributes in Metal.

use orchil_core_ir::{Builtin, Stage};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::Direction;

use crate::target::{Since, Version};

/// How one builtin is declared on one side of one stage.
#[derive(Debug)]
pub(crate) struct BuiltinAttribute {
    builtin: Builtin,
    stage: Stage,
    direction: Direction,
    pub(crate) text: &'static str,
    pub(crate) since: Since,
}

pub(crate) fn attribute(
    builtin: Builtin,
    stage: Stage,
    direction: Direction,
) -> Option<&'static BuiltinAttribute> {
    // Object and mesh functions take all that kernels do.
    let is_like_kernel = matches!(stage, Stage::Task | Stage::Mesh);
    let is_of_stage = |own| own == stage || (own == Stage::Compute && is_like_kernel);
    let mut rows = ATTRIBUTES.iter();
    rows.find(|row| row.builtin == builtin && is_of_stage(row.stage) && row.direction == direction)
}

/// Refuses a builtin that has no attribute.
pub(crate) fn lacks(builtin: Builtin, stage: Stage) -> Error {
    let feature = format!("the builtin `{builtin}` in a {stage} shader");
    Error::unsupported(feature, "Metal has no counterpart")
}

const ALWAYS: Since = Since::ALWAYS;
const AMPLIFICATION: Since = Since::new(Version::V2_3, Version::V2_2);
const BARYCENTRICS: Since = Since::new(Version::V2_2, Version::V2_3);
const KERNEL_SIMD: Since = Since::new(Version::V2_1, Version::V2_2);
const FRAGMENT_SIMD: Since = Since::both(Version::V2_2);

macro_rules! attributes {
    ($($stage:ident $direction:ident { $($builtin:ident = $text:literal, $since:expr;)* })*) => {
        &[$($(BuiltinAttribute {
            builtin: Builtin::$builtin,
            stage: Stage::$stage,
            direction: Direction::$direction,
            text: $text,
            since: $since,
        },)*)*]
    };
}

const ATTRIBUTES: &[BuiltinAttribute] = attributes! {
    Vertex Input {
        VertexIndex = "vertex_id", ALWAYS;
        InstanceIndex = "instance_id", ALWAYS;
        BaseVertex = "base_vertex", ALWAYS;
        BaseInstance = "base_instance", ALWAYS;
        ViewIndex = "amplification_id", AMPLIFICATION;
    }
    Vertex Output {
        Position = "position", ALWAYS;
        PointSize = "point_size", ALWAYS;
        ClipDistance = "clip_distance", ALWAYS;
        Layer = "render_target_array_index", ALWAYS;
        ViewportIndex = "viewport_array_index", ALWAYS;
    }
    Fragment Input {
        Position = "position", ALWAYS;
        FrontFacing = "front_facing", ALWAYS;
        PointCoord = "point_coord", ALWAYS;
        SampleIndex = "sample_id", ALWAYS;
        SampleMask = "sample_mask", ALWAYS;
        Layer = "render_target_array_index", ALWAYS;
        ViewportIndex = "viewport_array_index", ALWAYS;
        ViewIndex = "amplification_id", AMPLIFICATION;
        PrimitiveId = "primitive_id", BARYCENTRICS;
        BaryCoord = "barycentric_coord", BARYCENTRICS;
        BaryCoordNoPerspective = "barycentric_coord, center_no_perspective", BARYCENTRICS;
        SubgroupInvocationId = "thread_index_in_simdgroup", FRAGMENT_SIMD;
        SubgroupSize = "threads_per_simdgroup", FRAGMENT_SIMD;
    }
    Fragment Output {
        FragDepth = "depth", ALWAYS;
        SampleMask = "sample_mask", ALWAYS;
        FragStencilRef = "stencil", ALWAYS;
    }
    Task Input {
        ViewIndex = "amplification_id", AMPLIFICATION;
    }
    Mesh Input {
        ViewIndex = "amplification_id", AMPLIFICATION;
    }
    Mesh Output {
        Position = "position", ALWAYS;
        PointSize = "point_size", ALWAYS;
        ClipDistance = "clip_distance", ALWAYS;
        PrimitiveId = "primitive_id", ALWAYS;
        CullPrimitive = "primitive_culled", ALWAYS;
        Layer = "render_target_array_index", ALWAYS;
        ViewportIndex = "viewport_array_index", ALWAYS;
    }
    Compute Input {
        GlobalInvocationId = "thread_position_in_grid", ALWAYS;
        LocalInvocationId = "thread_position_in_threadgroup", ALWAYS;
        LocalInvocationIndex = "thread_index_in_threadgroup", ALWAYS;
        WorkgroupId = "threadgroup_position_in_grid", ALWAYS;
        NumWorkgroups = "threadgroups_per_grid", ALWAYS;
        SubgroupInvocationId = "thread_index_in_simdgroup", KERNEL_SIMD;
        SubgroupSize = "threads_per_simdgroup", KERNEL_SIMD;
        SubgroupId = "simdgroup_index_in_threadgroup", KERNEL_SIMD;
        NumSubgroups = "simdgroups_per_threadgroup", KERNEL_SIMD;
    }
};
