//! How WGSL spells the attributes of inputs and outputs.

use orchil_core_ir::{Attributes, Builtin, Interpolation};

/// What stands in `@builtin(…)`.
pub(crate) fn name(builtin: Builtin) -> Option<&'static str> {
    Some(match builtin {
        Builtin::Position => "position",
        Builtin::ClipDistance => "clip_distances",
        Builtin::VertexIndex => "vertex_index",
        Builtin::InstanceIndex => "instance_index",
        Builtin::PrimitiveId => "primitive_index",
        Builtin::FrontFacing => "front_facing",
        Builtin::SampleIndex => "sample_index",
        Builtin::SampleMask => "sample_mask",
        Builtin::FragDepth => "frag_depth",
        Builtin::NumWorkgroups => "num_workgroups",
        Builtin::WorkgroupId => "workgroup_id",
        Builtin::LocalInvocationId => "local_invocation_id",
        Builtin::LocalInvocationIndex => "local_invocation_index",
        Builtin::GlobalInvocationId => "global_invocation_id",
        Builtin::NumSubgroups => "num_subgroups",
        Builtin::SubgroupId => "subgroup_id",
        Builtin::SubgroupSize => "subgroup_size",
        Builtin::SubgroupInvocationId => "subgroup_invocation_id",
        _ => return None,
    })
}

/// What stands in `@interpolate(…)`, unless it is the default.
pub(crate) fn interpolation(attributes: &Attributes) -> Option<String> {
    let kind = match attributes.interpolation {
        Some(Interpolation::Flat) => return Some("flat".to_owned()),
        Some(_) => "linear",
        None => "perspective",
    };
    match attributes.sampling {
        Some(sampling) => Some(format!("{kind}, {}", sampling.name())),
        None => attributes.interpolation.map(|_| kind.to_owned()),
    }
}
