//! GLSL's builtin variables.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Builtin, Interpolation, Module, Stage, ValueId,
};

use super::features::{self as has, Feature};

/// The variable that GLSL has for a builtin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub name: &'static str,
    /// Whether it is made of `int`s.
    pub is_signed: bool,
    pub needs: Option<&'static Feature>,
}

const fn plain(name: &'static str) -> Variable {
    Variable {
        name,
        is_signed: false,
        needs: None,
    }
}

const fn int(name: &'static str) -> Variable {
    Variable {
        is_signed: true,
        ..plain(name)
    }
}

impl Variable {
    const fn with(self, feature: &'static Feature) -> Self {
        Self {
            needs: Some(feature),
            ..self
        }
    }
}

/// The variable for a builtin that lies in `space`, the inputs or the outputs of a stage.
pub(crate) fn variable(builtin: Builtin, stage: Stage, space: AddressSpace) -> Option<Variable> {
    use Builtin::*;
    use Stage::{Fragment, Geometry, Vertex};
    let is_input = space == AddressSpace::Input;
    Some(match (builtin, stage) {
        (Position, Fragment) => plain("gl_FragCoord"),
        (Position, _) => plain("gl_Position"),
        (PointSize, Vertex) => plain("gl_PointSize"),
        (PointSize, Geometry) => plain("gl_PointSize").with(&has::GEOMETRY_POINT_SIZE),
        (PointSize, _) => plain("gl_PointSize").with(&has::TESSELLATION_POINT_SIZE),
        (ClipDistance, _) => plain("gl_ClipDistance").with(&has::CLIP_DISTANCE),
        (CullDistance, _) => plain("gl_CullDistance").with(&has::CULL_DISTANCE),

        (VertexIndex, _) => int("gl_VertexID"),
        // It lacks the base instance, which whoever reads it must add.
        (InstanceIndex, _) => int("gl_InstanceID"),
        (BaseVertex, _) => int("gl_BaseVertex").with(&has::DRAW_PARAMETERS),
        (BaseInstance, _) => int("gl_BaseInstance").with(&has::DRAW_PARAMETERS),
        (DrawIndex, _) => int("gl_DrawID").with(&has::DRAW_PARAMETERS),
        (ViewIndex, Vertex | Fragment) => plain("gl_ViewID_OVR").with(&has::MULTIVIEW),

        (PrimitiveId, Geometry) if is_input => int("gl_PrimitiveIDIn"),
        (PrimitiveId, Fragment) => int("gl_PrimitiveID").with(&has::PRIMITIVE_ID),
        (PrimitiveId, _) => int("gl_PrimitiveID"),
        (InvocationId, Geometry) => int("gl_InvocationID").with(&has::GEOMETRY_INVOCATIONS),
        (InvocationId, _) => int("gl_InvocationID"),
        (Layer, Geometry) => int("gl_Layer"),
        (Layer, Fragment) => int("gl_Layer").with(&has::FRAGMENT_LAYER),
        (Layer, _) => int("gl_Layer").with(&has::EARLY_LAYER),
        (ViewportIndex, Geometry) => int("gl_ViewportIndex").with(&has::VIEWPORTS),
        (ViewportIndex, Fragment) => int("gl_ViewportIndex").with(&has::FRAGMENT_VIEWPORT),
        (ViewportIndex, _) => int("gl_ViewportIndex").with(&has::EARLY_LAYER),
        (TessLevelOuter, _) => plain("gl_TessLevelOuter"),
        (TessLevelInner, _) => plain("gl_TessLevelInner"),
        (TessCoord, _) => plain("gl_TessCoord"),
        (PatchVertices, _) => int("gl_PatchVerticesIn"),

        (PointCoord, _) => plain("gl_PointCoord"),
        (FrontFacing, _) => plain("gl_FrontFacing"),
        (SampleIndex, _) => int("gl_SampleID").with(&has::SAMPLE_VARIABLES),
        (SamplePosition, _) => plain("gl_SamplePosition").with(&has::SAMPLE_VARIABLES),
        (SampleMask, _) if is_input => int("gl_SampleMaskIn").with(&has::SAMPLE_VARIABLES),
        (SampleMask, _) => int("gl_SampleMask").with(&has::SAMPLE_VARIABLES),
        (FragDepth, _) => plain("gl_FragDepth"),
        (FragStencilRef, _) => int("gl_FragStencilRefARB").with(&has::STENCIL_EXPORT),
        (HelperInvocation, _) => plain("gl_HelperInvocation").with(&has::HELPER_INVOCATION),
        (BaryCoord, _) => plain("gl_BaryCoordEXT").with(&has::BARYCENTRICS),
        (BaryCoordNoPerspective, _) => plain("gl_BaryCoordNoPerspEXT").with(&has::BARYCENTRICS),

        (NumWorkgroups, _) => plain("gl_NumWorkGroups"),
        (WorkgroupId, _) => plain("gl_WorkGroupID"),
        (LocalInvocationId, _) => plain("gl_LocalInvocationID"),
        (LocalInvocationIndex, _) => plain("gl_LocalInvocationIndex"),
        (GlobalInvocationId, _) => plain("gl_GlobalInvocationID"),
        (NumSubgroups, _) => plain("gl_NumSubgroups").with(&has::SUBGROUP_BASIC),
        (SubgroupId, _) => plain("gl_SubgroupID").with(&has::SUBGROUP_BASIC),
        (SubgroupSize, _) => plain("gl_SubgroupSize").with(&has::SUBGROUP_BASIC),
        (SubgroupInvocationId, _) => plain("gl_SubgroupInvocationID").with(&has::SUBGROUP_BASIC),
        (SubgroupEqMask, _) => plain("gl_SubgroupEqMask").with(&has::SUBGROUP_BALLOT),
        (SubgroupGeMask, _) => plain("gl_SubgroupGeMask").with(&has::SUBGROUP_BALLOT),
        (SubgroupGtMask, _) => plain("gl_SubgroupGtMask").with(&has::SUBGROUP_BALLOT),
        (SubgroupLeMask, _) => plain("gl_SubgroupLeMask").with(&has::SUBGROUP_BALLOT),
        (SubgroupLtMask, _) => plain("gl_SubgroupLtMask").with(&has::SUBGROUP_BALLOT),
        _ => return None,
    })
}

/// The builtins that OpenGL ES declares with less than high precision.
pub(crate) fn has_low_precision(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(
        builtin,
        PointCoord
            | SampleIndex
            | SamplePosition
            | ViewIndex
            | SubgroupSize
            | SubgroupInvocationId
            | NumSubgroups
            | SubgroupId
    )
}

/// Whether a variable is an input or output that has an element for each vertex.
pub(crate) fn is_per_vertex(module: &Module, stage: Stage, variable: ValueId) -> bool {
    use Builtin::{ClipDistance, CullDistance, PointSize, Position};
    let attributes = module.attributes(variable);
    let belongs_to_vertex = || {
        let is_of_vertex = |it| matches!(it, Position | PointSize | ClipDistance | CullDistance);
        !attributes.flags.contains(AttributeFlags::PATCH)
            && attributes.builtin.is_none_or(is_of_vertex)
    };
    match (stage, module.space(variable)) {
        (Stage::Fragment, _) => attributes.interpolation == Some(Interpolation::PerVertex),
        (Stage::Geometry | Stage::TessEvaluation, Some(AddressSpace::Input))
        | (Stage::TessControl, Some(AddressSpace::Input | AddressSpace::Output)) => {
            belongs_to_vertex()
        }
        _ => false,
    }
}

/// Whether a builtin output is a member of `gl_PerVertex`.
pub(crate) fn is_in_vertex_block(builtin: Builtin) -> bool {
    matches!(
        builtin,
        Builtin::Position | Builtin::PointSize | Builtin::ClipDistance | Builtin::CullDistance
    )
}
