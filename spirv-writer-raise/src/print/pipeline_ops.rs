//! The ops that talk to the pipeline: fragments, emitted geometry, meshes and rays.

use orchil_core_ir::{InstId, Module, Op, Opcode, Precision, RayQueryField, Scalar, TypeId};
use spirv::{Capability, GlslStd450Op, Op as Spv, RayQueryIntersection, Word};

use super::Printer;
use super::requirements::Feature;
use crate::Version;

const RAY_FIELDS: &[(RayQueryField, Spv)] = {
    use {RayQueryField as F, Spv::*};
    &[
        (F::RayTMin, RayQueryGetRayTMinKHR),
        (F::RayFlags, RayQueryGetRayFlagsKHR),
        (F::WorldRayOrigin, RayQueryGetWorldRayOriginKHR),
        (F::WorldRayDirection, RayQueryGetWorldRayDirectionKHR),
        (F::BoxOpaque, RayQueryGetIntersectionCandidateAABBOpaqueKHR),
    ]
};

/// The fields that the candidate and the committed hit each have.
const HIT_FIELDS: &[(RayQueryField, Spv)] = {
    use {RayQueryField as F, Spv::*};
    &[
        (F::Type, RayQueryGetIntersectionTypeKHR),
        (F::T, RayQueryGetIntersectionTKHR),
        (
            F::InstanceCustomIndex,
            RayQueryGetIntersectionInstanceCustomIndexKHR,
        ),
        (F::InstanceId, RayQueryGetIntersectionInstanceIdKHR),
        (
            F::RecordOffset,
            RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        ),
        (F::GeometryIndex, RayQueryGetIntersectionGeometryIndexKHR),
        (F::PrimitiveIndex, RayQueryGetIntersectionPrimitiveIndexKHR),
        (F::Barycentrics, RayQueryGetIntersectionBarycentricsKHR),
        (F::FrontFace, RayQueryGetIntersectionFrontFaceKHR),
        (
            F::ObjectRayOrigin,
            RayQueryGetIntersectionObjectRayOriginKHR,
        ),
        (
            F::ObjectRayDirection,
            RayQueryGetIntersectionObjectRayDirectionKHR,
        ),
        (F::ObjectToWorld, RayQueryGetIntersectionObjectToWorldKHR),
        (F::WorldToObject, RayQueryGetIntersectionWorldToObjectKHR),
    ]
};

/// The instruction for an op whose operands stay as they are, and its capability. The stage or
/// its modes bring the capabilities that are not given here.
fn instruction(op: Op) -> Option<(Spv, Capability)> {
    use {Precision as P, Spv::*, spirv::Capability as C};
    Some(match op {
        Op::Dpdx(P::Default) => (DPdx, C::Shader),
        Op::Dpdy(P::Default) => (DPdy, C::Shader),
        Op::Fwidth(P::Default) => (Fwidth, C::Shader),
        Op::Dpdx(P::Coarse) => (DPdxCoarse, C::DerivativeControl),
        Op::Dpdy(P::Coarse) => (DPdyCoarse, C::DerivativeControl),
        Op::Fwidth(P::Coarse) => (FwidthCoarse, C::DerivativeControl),
        Op::Dpdx(P::Fine) => (DPdxFine, C::DerivativeControl),
        Op::Dpdy(P::Fine) => (DPdyFine, C::DerivativeControl),
        Op::Fwidth(P::Fine) => (FwidthFine, C::DerivativeControl),
        Op::Kill => (Kill, C::Shader),
        Op::Demote => (DemoteToHelperInvocation, C::DemoteToHelperInvocation),
        Op::IsHelper => (IsHelperInvocationEXT, C::DemoteToHelperInvocation),
        Op::BeginInterlock => (BeginInvocationInterlockEXT, C::Shader),
        Op::EndInterlock => (EndInvocationInterlockEXT, C::Shader),
        Op::QuadAll => (GroupNonUniformQuadAllKHR, C::QuadControlKHR),
        Op::QuadAny => (GroupNonUniformQuadAnyKHR, C::QuadControlKHR),

        Op::EmitVertex => (EmitStreamVertex, C::GeometryStreams),
        Op::EndPrimitive => (EndStreamPrimitive, C::GeometryStreams),
        Op::SetMeshOutputs => (SetMeshOutputsEXT, C::MeshShadingEXT),
        Op::EmitMeshTasks => (EmitMeshTasksEXT, C::MeshShadingEXT),

        Op::TraceRay => (TraceRayKHR, C::RayTracingKHR),
        Op::ExecuteCallable => (ExecuteCallableKHR, C::RayTracingKHR),
        Op::ReportIntersection => (ReportIntersectionKHR, C::RayTracingKHR),
        Op::IgnoreIntersection => (IgnoreIntersectionKHR, C::RayTracingKHR),
        Op::TerminateRay => (TerminateRayKHR, C::RayTracingKHR),
        Op::RayQueryInitialize => (RayQueryInitializeKHR, C::RayQueryKHR),
        Op::RayQueryProceed => (RayQueryProceedKHR, C::RayQueryKHR),
        Op::RayQueryTerminate => (RayQueryTerminateKHR, C::RayQueryKHR),
        Op::RayQueryConfirm => (RayQueryConfirmIntersectionKHR, C::RayQueryKHR),
        Op::RayQueryGenerate => (RayQueryGenerateIntersectionKHR, C::RayQueryKHR),
        _ => return None,
    })
}

/// Whether any vertex goes to a stream other than the first. Then all must name their stream.
pub(super) fn has_streams(module: &Module) -> bool {
    let names_later_stream = |&inst: &InstId| !module.is_zero(module.operand(inst, 0));
    let is_in_later_stream = |var| module.attributes(var).stream.unwrap_or(0) != 0;
    let emits = module.find_codes(&[Opcode::EmitVertex, Opcode::EndPrimitive]);
    !emits.is_empty()
        && (emits.iter().any(names_later_stream) || module.module_vars().any(is_in_later_stream))
}

impl Printer<'_> {
    /// Writes an op that talks to the pipeline, or returns false if the instruction is none.
    pub(super) fn pipeline_op(&mut self, inst: InstId) -> bool {
        use RayQueryIntersection::{
            RayQueryCandidateIntersectionKHR as CANDIDATE,
            RayQueryCommittedIntersectionKHR as COMMITTED,
        };
        match self.module.op(inst) {
            Op::Kill if self.options.version >= Some(Version::V1_6) => {
                self.direct(inst, Spv::TerminateInvocation);
            }
            Op::EmitVertex if !self.has_streams => self.emit(inst, Spv::EmitVertex, &[]),
            Op::EndPrimitive if !self.has_streams => self.emit(inst, Spv::EndPrimitive, &[]),
            Op::InterpolateAtCentroid => {
                self.interpolate(inst, GlslStd450Op::InterpolateAtCentroid)
            }
            Op::InterpolateAtSample => self.interpolate(inst, GlslStd450Op::InterpolateAtSample),
            Op::InterpolateAtOffset => self.interpolate(inst, GlslStd450Op::InterpolateAtOffset),
            Op::RayQueryCandidate(field) => self.ray_query_field(inst, field, CANDIDATE),
            Op::RayQueryCommitted(field) => self.ray_query_field(inst, field, COMMITTED),
            Op::ReadClock(scope) => {
                self.require(Capability::ShaderClockKHR);
                let scope = self.scope_id(scope);
                self.emit(inst, Spv::ReadClockKHR, &[scope]);
            }
            op => {
                let Some((op, capability)) = instruction(op) else {
                    return false;
                };
                self.require(capability);
                self.direct(inst, op);
            }
        }
        true
    }

    fn interpolate(&mut self, inst: InstId, function: GlslStd450Op) {
        self.require(Capability::InterpolationFunction);
        match self.module.types.scalar(self.result_type(inst)) {
            Some(Scalar::F16) => self.require(Feature::HalfInterpolation),
            Some(Scalar::F64) => {
                self.refuse("interpolating a 64-bit input", "such inputs are flat")
            }
            _ => {}
        }
        let operands = self.glsl_operands(inst, function);
        self.emit(inst, Spv::ExtInst, &operands);
    }

    fn ray_query_field(&mut self, inst: InstId, field: RayQueryField, hit: RayQueryIntersection) {
        if let Some(&(_, op)) = RAY_FIELDS.iter().find(|(known, _)| *known == field) {
            return self.direct(inst, op);
        }
        let operands = [
            self.id(self.module.operand(inst, 0)),
            self.u32_id(hit as Word),
        ];
        if field == RayQueryField::TriangleVertices {
            return self.triangle_vertices(inst, &operands);
        }
        let op = self.look_up(HIT_FIELDS, field);
        self.emit(inst, op, &operands);
    }

    /// SPIR-V gives an array where the IR has a matrix.
    fn triangle_vertices(&mut self, inst: InstId, operands: &[Word]) {
        self.require(Capability::RayQueryPositionFetchKHR);
        let shape = [self.type_id(TypeId::vector(Scalar::F32, 3)), self.u32_id(3)];
        let ty = self.shape_id(Spv::TypeArray, &shape);
        let array = self.temporary(
            Spv::RayQueryGetIntersectionTriangleVertexPositionsKHR,
            ty,
            operands,
        );
        let corners =
            [0, 1, 2].map(|at| self.temporary(Spv::CompositeExtract, shape[0], &[array, at]));
        self.emit(inst, Spv::CompositeConstruct, &corners);
    }
}
