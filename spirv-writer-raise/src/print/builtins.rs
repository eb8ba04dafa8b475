//! Builtin inputs and outputs, and what each needs in each stage.

use orchil_core_ir::{Builtin, Stage};
use spirv::{BuiltIn, Capability};

use super::Printer;
use super::requirements::{Feature, Need};

const BUILTINS: &[(Builtin, BuiltIn)] = {
    use {BuiltIn as S, Builtin as B};
    &[
        (B::Position, S::Position),
        (B::PointSize, S::PointSize),
        (B::ClipDistance, S::ClipDistance),
        (B::CullDistance, S::CullDistance),
        (B::VertexIndex, S::VertexIndex),
        (B::InstanceIndex, S::InstanceIndex),
        (B::BaseVertex, S::BaseVertex),
        (B::BaseInstance, S::BaseInstance),
        (B::DrawIndex, S::DrawIndex),
        (B::ViewIndex, S::ViewIndex),
        (B::DeviceIndex, S::DeviceIndex),
        (B::PrimitiveId, S::PrimitiveId),
        (B::InvocationId, S::InvocationId),
        (B::Layer, S::Layer),
        (B::ViewportIndex, S::ViewportIndex),
        (B::TessLevelOuter, S::TessLevelOuter),
        (B::TessLevelInner, S::TessLevelInner),
        (B::TessCoord, S::TessCoord),
        (B::PatchVertices, S::PatchVertices),
        (B::PointCoord, S::PointCoord),
        (B::FrontFacing, S::FrontFacing),
        (B::SampleIndex, S::SampleId),
        (B::SamplePosition, S::SamplePosition),
        (B::SampleMask, S::SampleMask),
        (B::FragDepth, S::FragDepth),
        (B::FragStencilRef, S::FragStencilRefEXT),
        (B::HelperInvocation, S::HelperInvocation),
        (B::FullyCovered, S::FullyCoveredEXT),
        (B::BaryCoord, S::BaryCoordKHR),
        (B::BaryCoordNoPerspective, S::BaryCoordNoPerspKHR),
        (B::ShadingRate, S::ShadingRateKHR),
        (B::PrimitiveShadingRate, S::PrimitiveShadingRateKHR),
        (B::FragSize, S::FragSizeEXT),
        (B::FragInvocationCount, S::FragInvocationCountEXT),
        (B::NumWorkgroups, S::NumWorkgroups),
        (B::WorkgroupId, S::WorkgroupId),
        (B::LocalInvocationId, S::LocalInvocationId),
        (B::LocalInvocationIndex, S::LocalInvocationIndex),
        (B::GlobalInvocationId, S::GlobalInvocationId),
        (B::NumSubgroups, S::NumSubgroups),
        (B::SubgroupId, S::SubgroupId),
        (B::SubgroupSize, S::SubgroupSize),
        (B::SubgroupInvocationId, S::SubgroupLocalInvocationId),
        (B::SubgroupEqMask, S::SubgroupEqMask),
        (B::SubgroupGeMask, S::SubgroupGeMask),
        (B::SubgroupGtMask, S::SubgroupGtMask),
        (B::SubgroupLeMask, S::SubgroupLeMask),
        (B::SubgroupLtMask, S::SubgroupLtMask),
        (B::PrimitivePointIndices, S::PrimitivePointIndicesEXT),
        (B::PrimitiveLineIndices, S::PrimitiveLineIndicesEXT),
        (B::PrimitiveTriangleIndices, S::PrimitiveTriangleIndicesEXT),
        (B::CullPrimitive, S::CullPrimitiveEXT),
        (B::LaunchId, S::LaunchIdKHR),
        (B::LaunchSize, S::LaunchSizeKHR),
        (B::WorldRayOrigin, S::WorldRayOriginKHR),
        (B::WorldRayDirection, S::WorldRayDirectionKHR),
        (B::ObjectRayOrigin, S::ObjectRayOriginKHR),
        (B::ObjectRayDirection, S::ObjectRayDirectionKHR),
        (B::RayTMin, S::RayTminKHR),
        (B::RayTMax, S::RayTmaxKHR),
        (B::RayFlags, S::IncomingRayFlagsKHR),
        (B::RayCullMask, S::CullMaskKHR),
        (B::InstanceId, S::InstanceId),
        (B::InstanceCustomIndex, S::InstanceCustomIndexKHR),
        (B::GeometryIndex, S::RayGeometryIndexKHR),
        (B::ObjectToWorld, S::ObjectToWorldKHR),
        (B::WorldToObject, S::WorldToObjectKHR),
        (B::HitKind, S::HitKindKHR),
        (B::TriangleVertices, S::HitTriangleVertexPositionsKHR),
    ]
};

/// What a builtin needs beyond the capability of its stage.
fn need(builtin: Builtin, stage: Stage) -> Option<Need> {
    use {Builtin as B, Capability as C, Stage as S};
    let capability = match (builtin, stage) {
        (B::PointSize, S::Geometry) => C::GeometryPointSize,
        (B::PointSize, S::TessControl | S::TessEvaluation) => C::TessellationPointSize,
        (B::Layer, S::Vertex | S::TessEvaluation) => return Some(Feature::EarlyLayer.into()),
        (B::ViewportIndex, S::Vertex | S::TessEvaluation) => {
            return Some(Feature::EarlyViewport.into());
        }
        (B::Layer | B::PrimitiveId, S::Fragment) => C::Geometry,
        (B::ViewportIndex, S::Geometry | S::Fragment) => C::MultiViewport,
        (B::ClipDistance, _) => C::ClipDistance,
        (B::CullDistance, _) => C::CullDistance,
        (B::BaseVertex | B::BaseInstance, _) | (B::DrawIndex, S::Vertex) => C::DrawParameters,
        (B::ViewIndex, _) => C::MultiView,
        (B::DeviceIndex, _) => C::DeviceGroup,
        (B::SampleIndex | B::SamplePosition, _) => C::SampleRateShading,
        (B::FragStencilRef, _) => C::StencilExportEXT,
        (B::FullyCovered, _) => C::FragmentFullyCoveredEXT,
        (B::BaryCoord | B::BaryCoordNoPerspective, _) => C::FragmentBarycentricKHR,
        (B::ShadingRate | B::PrimitiveShadingRate, _) => C::FragmentShadingRateKHR,
        (B::FragSize | B::FragInvocationCount, _) => C::FragmentDensityEXT,
        (B::NumSubgroups | B::SubgroupId | B::SubgroupSize | B::SubgroupInvocationId, _) => {
            C::GroupNonUniform
        }
        (
            B::SubgroupEqMask
            | B::SubgroupGeMask
            | B::SubgroupGtMask
            | B::SubgroupLeMask
            | B::SubgroupLtMask,
            _,
        ) => C::GroupNonUniformBallot,
        (B::TriangleVertices, _) => C::RayTracingPositionFetchKHR,
        (B::RayCullMask, _) => C::RayCullMaskKHR,
        _ => return None,
    };
    Some(capability.into())
}

impl Printer<'_> {
    /// The SPIR-V builtin that stands for a core one in a stage.
    pub(super) fn builtin(&mut self, builtin: Builtin, stage: Stage) -> BuiltIn {
        // A fragment shader behind a mesh shader must not ask for geometry shaders.
        let is_enabled_by_meshes = matches!(builtin, Builtin::Layer | Builtin::PrimitiveId)
            && stage == Stage::Fragment
            && self.requirements.has(Capability::MeshShadingEXT);
        if let Some(need) = need(builtin, stage).filter(|_| !is_enabled_by_meshes) {
            self.require(need);
        }
        match (builtin, stage) {
            (Builtin::Position, Stage::Fragment) => BuiltIn::FragCoord,
            _ => self.look_up(BUILTINS, builtin),
        }
    }
}
