//! The ops that are no control flow, for one invocation.

use orchil_core_ir::eval::{Lanes, Machine, Operand, Reference, Value, evaluate};
use orchil_core_ir::{AtomicOp, Op, Opcode, Scope, Type, TypeId, Types};
use smallvec::SmallVec;

use crate::atomics;
use crate::images::View;
use crate::memory::Memory;
use crate::subgroups::{Lane, Request, is_subgroup_op};

/// Whether the interpreter runs this core op.
pub fn can_run(opcode: Opcode) -> bool {
    use Opcode::*;
    !matches!(
        opcode,
        ImageLod
            | TexelsResident
            | ReadClock
            | BeginInterlock
            | EndInterlock
            | EmitVertex
            | EndPrimitive
            | SetMeshOutputs
            | EmitMeshTasks
            | TraceRay
            | ExecuteCallable
            | ReportIntersection
            | IgnoreIntersection
            | TerminateRay
            | RayQueryInitialize
            | RayQueryProceed
            | RayQueryTerminate
            | RayQueryConfirm
            | RayQueryGenerate
            | RayQueryCandidate
            | RayQueryCommitted
            | CooperativeLoad
            | CooperativeStore
            | CooperativeMulAdd
            | CooperativeComponents
    )
}

/// What an op can change about its invocation.
#[derive(Default)]
pub(crate) struct Status {
    pub(crate) is_helper: bool,
    pub(crate) is_at_barrier: bool,
    pub(crate) lane: Lane,
    /// The subgroup op that it waits at. The instruction runs again once there is an answer.
    pub(crate) request: Option<Request>,
    pub(crate) answer: Option<Lanes>,
}

pub(crate) struct Executor<'a, 't> {
    pub(crate) memory: &'a mut Memory<'t>,
    pub(crate) status: &'a mut Status,
}

impl Machine for Executor<'_, '_> {
    fn types(&self) -> &Types {
        self.memory.layouts.types
    }

    fn apply(&mut self, op: Op, ty: TypeId, operands: &[Operand]) -> Option<Operand> {
        match (op, operands) {
            (Op::Dialect(op), _) => op.evaluator?(self, ty, operands),
            (_, [Operand::Reference(first), rest @ ..]) => self.on_reference(op, ty, *first, rest),
            (Op::Dpdx(_) | Op::Dpdy(_) | Op::Fwidth(_), _) => {
                Value::zero(self.types(), ty).map(Operand::Data)
            }
            (Op::Dereference(alignment), [address]) => {
                let pointee = self.types().as_pointer(ty)?.pointee;
                Some(
                    self.memory
                        .dereference(address.lanes()?, alignment, pointee)
                        .into(),
                )
            }
            (Op::IsHelper, _) => Some(self.status.is_helper.into()),
            _ if is_subgroup_op(op) => self.with_other_lanes(op, operands).map(Operand::from),
            (Op::Demote, _) => {
                self.status.is_helper = true;
                Some(Operand::Void)
            }
            (Op::Barrier(barrier), _) if barrier.execution == Scope::Subgroup => {
                self.with_other_lanes(op, &[]).map(|_| Operand::Void)
            }
            (Op::Barrier(barrier), _) => {
                self.status.is_at_barrier = barrier.execution >= Scope::Workgroup;
                Some(Operand::Void)
            }
            _ => {
                let data = operands.iter().map(|operand| operand.data().cloned());
                let result = evaluate(op, ty, &data.collect::<Option<SmallVec<[_; 4]>>>()?)?;
                self.memory.was_undefined |= !result.is_defined;
                Some(result.value.into())
            }
        }
    }

    fn object_size(&mut self, pointer: Reference) -> Option<u32> {
        self.memory.object_size(pointer)
    }
}

impl Executor<'_, '_> {
    fn with_other_lanes(&mut self, op: Op, operands: &[Operand]) -> Option<Lanes> {
        let request = Request {
            op,
            lane: self.status.lane,
            operands: operands.iter().flat_map(Operand::lanes).collect(),
        };
        let result = request.on_ballot().or_else(|| self.status.answer.take());
        self.status.request = result.is_none().then_some(request);
        result
    }

    fn on_reference(
        &mut self,
        op: Op,
        ty: TypeId,
        first: Reference,
        rest: &[Operand],
    ) -> Option<Operand> {
        match op {
            // Samplers have no state, so a sampled image is its image.
            Op::Let | Op::Combine | Op::ImageOf => Some(first.into()),
            Op::Access => {
                let step =
                    |whole, index: &Operand| self.memory.access(whole, index.lanes()?.integer(0));
                rest.iter().try_fold(first, step).map(Operand::Reference)
            }
            Op::Load if self.is_handle(first) => Some(first.into()),
            Op::Load
            | Op::InterpolateAtCentroid
            | Op::InterpolateAtSample
            | Op::InterpolateAtOffset => self.memory.load(first).map(Operand::Data),
            Op::Store => self.store(first, rest.first()?.data()?),
            Op::ArrayLength => {
                let bytes = u64::from(self.memory.object_size(first)?).saturating_sub(first.offset);
                let length = bytes.checked_div(self.memory.layouts.stride(first.ty))?;
                Some((length as u32).into())
            }
            Op::Atomic(atomic) if atomic.op == AtomicOp::Store => {
                self.store(first, rest.first()?.data()?)
            }
            Op::Atomic(atomic) => {
                let old = self.memory.load(first)?.lanes()?;
                let operands: SmallVec<[Lanes; 2]> = rest.iter().flat_map(Operand::lanes).collect();
                self.store(first, &atomics::updated(atomic.op, old, &operands)?.into())?;
                Some(old.into())
            }
            Op::ImageStore(_) if self.status.is_helper => Some(Operand::Void),
            _ => View::new(self.memory, first)?.apply(op, ty, rest),
        }
    }

    fn is_handle(&self, pointer: Reference) -> bool {
        use Type::{Image, SampledImage, Sampler};
        let types = self.types();
        matches!(
            types[types.innermost(pointer.ty)],
            Image(_) | SampledImage(_) | Sampler(_)
        )
    }

    /// A helper invocation changes only its own variables.
    fn store(&mut self, pointer: Reference, value: &Value) -> Option<Operand> {
        if !(self.status.is_helper && self.memory.is_resource(pointer)) {
            self.memory.store(pointer, value)?;
        }
        Some(Operand::Void)
    }
}
