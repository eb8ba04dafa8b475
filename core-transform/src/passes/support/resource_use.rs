//! What the code does with a buffer, an image or a sampler, whatever its declaration allows.

use orchil_core_ir::{AtomicOp, ImageOperands, Module, Op, Type, Use, ValueId};
use rustc_hash::FxHashSet;

/// What the instructions of a module do with one resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ResourceUse {
    /// Its content is read or sampled. Asking for its size is no read.
    pub reads: bool,
    /// Its content is written.
    pub writes: bool,
    /// It takes part in a sample that compares depths.
    pub compares: bool,
}

impl ResourceUse {
    /// Follows a variable through accesses, loads of handles and calls. Where it is lost from
    /// sight, it counts as read and written.
    pub fn of(module: &Module, variable: ValueId) -> Self {
        let mut found = Self::default();
        let mut seen = FxHashSet::from_iter([variable]);
        let mut pending = vec![variable];
        while let Some(value) = pending.pop() {
            for user in module.uses(value) {
                let derived = found.note(module, value, user);
                pending.extend(derived.filter(|&derived| seen.insert(derived)));
            }
        }
        found
    }

    /// Notes one use of `value`, and gives the value that stands for the resource after it.
    fn note(&mut self, module: &Module, value: ValueId, user: Use) -> Option<ValueId> {
        let (op, result) = (module.op(user.inst), module.result(user.inst));
        let (reads, writes) = match op {
            Op::Call(callee) => return module.params(callee).get(user.index).copied(),
            Op::Access | Op::Let | Op::Select | Op::Combine | Op::ImageOf | Op::TexelPointer => {
                return result;
            }
            Op::Load if !module.types.is_data(module.result_ty(user.inst)) => return result,
            Op::ArrayLength | Op::ImageSize | Op::ImageLevels | Op::ImageSamples => (false, false),
            Op::Load | Op::ImageLoad(_) | Op::ImageSample(_) | Op::ImageGather(_) => (true, false),
            Op::CooperativeLoad(_) => (true, false),
            Op::ImageLod => (false, false),
            Op::ImageStore(_) | Op::CooperativeStore(_) => (false, true),
            Op::Store if user.index == 0 => (false, true),
            Op::Atomic(atomic) => (atomic.op != AtomicOp::Store, atomic.op != AtomicOp::Load),
            _ => (
                true,
                module.types[module.ty(value)] != Type::AccelerationStructure,
            ),
        };
        self.reads |= reads;
        self.writes |= writes;
        self.compares |=
            (op.image_operands()).is_some_and(|it| it.contains(ImageOperands::COMPARE));
        None
    }
}
