//! Atomics and barriers, used so that the order of the invocations does not show.

use orchil_core_ir::{
    AddressSpace, Atomic, AtomicOp, Attributes, Barrier, Member, Op, Scope, Semantics, TypeId,
    ValueId,
};

use super::Generator;
use super::ops::Quality;
use super::resources::{COUNTERS, ItemMember};

/// Each shared counter has one op, so the order of the invocations does not matter.
const COUNTER_OPS: [AtomicOp; COUNTERS as usize] = [
    AtomicOp::Add,
    AtomicOp::Xor,
    AtomicOp::SignedMin,
    AtomicOp::UnsignedMax,
];

const INTEGER_OPS: &[AtomicOp] = {
    use AtomicOp::*;
    &[
        Load,
        Store,
        Exchange,
        CompareExchange,
        Add,
        Sub,
        SignedMin,
        SignedMax,
        UnsignedMin,
        UnsignedMax,
        And,
        Or,
        Xor,
    ]
};

impl Generator<'_> {
    fn atomic_op(&mut self, op: AtomicOp, scope: Scope, pointer: ValueId) -> Option<ValueId> {
        let ty = self.pointee(pointer);
        let operands = match op {
            AtomicOp::Load => vec![pointer],
            AtomicOp::CompareExchange if self.random.one_in(2) => {
                let current = self.atomic_op(AtomicOp::Load, scope, pointer)?;
                vec![pointer, current, self.value(ty)]
            }
            AtomicOp::CompareExchange => vec![pointer, self.value(ty), self.value(ty)],
            _ => vec![pointer, self.value(ty)],
        };
        let result = if op == AtomicOp::Store {
            TypeId::VOID
        } else {
            ty
        };
        let semantics = Semantics::empty();
        let inst = (self.b()).inst(
            Op::Atomic(Atomic {
                op,
                scope,
                semantics,
            }),
            result,
            &operands,
        );
        self.module.result(inst)
    }

    /// Any atomic on an integer that no other invocation touches.
    pub(super) fn private_atomic(&mut self, scope: Scope, cell: ValueId) {
        let op = self.random.pick(INTEGER_OPS);
        if let Some(old) = self.atomic_op(op, scope, cell) {
            self.keep(old);
        }
    }

    pub(super) fn atomic(&mut self) {
        match self.random.below(4) {
            0 => {
                let (results, index) = (self.globals.results(), self.random.below(COUNTERS));
                let counter = self.b().access(results, [0, index]);
                self.atomic_op(COUNTER_OPS[index as usize], Scope::Device, counter);
            }
            1 if self.config.float_atomics => {
                let cell = self.own(ItemMember::FloatCell);
                let op =
                    (self.random).pick(&[AtomicOp::Add, AtomicOp::FloatMin, AtomicOp::FloatMax]);
                if let Some(old) = self.atomic_op(op, Scope::Device, cell) {
                    self.finish(old, Quality::Exact);
                }
            }
            _ => {
                let member = self
                    .random
                    .pick(&[ItemMember::UnsignedCell, ItemMember::SignedCell]);
                let cell = self.own(member);
                self.private_atomic(Scope::Device, cell);
            }
        }
    }

    /// Each invocation writes its element of a new workgroup array, and reads its neighbour's.
    pub(super) fn exchange_with_neighbour(&mut self, local_index: ValueId) {
        let data = self.data_type();
        let cell = TypeId::of(self.random.pick(&self.scalars[..2]));
        let members = vec![Member::new("cell", cell), Member::new("data", data)];
        let element = self.module.types.structure(Some("Shared".into()), members);
        let length = self.globals.workgroup_length();
        let ty = self.module.types.array(element, length);
        let tile =
            (self.b()).module_var("tile", AddressSpace::Workgroup, ty, Attributes::default());

        let own = self.b().access(tile, [local_index]);
        match self
            .module
            .def(tile)
            .filter(|_| self.config.workgroup_initializers && self.random.one_in(3))
        {
            Some(declaration) => {
                let zero = self.module.zero(ty);
                self.module.push_operand(declaration, zero);
            }
            None => self.store_any(own),
        }
        let cell = self.b().access(own, [0u32]);
        self.private_atomic(Scope::Workgroup, cell);
        let barrier = Barrier {
            execution: Scope::Workgroup,
            memory: Scope::Workgroup,
            semantics: Semantics::ACQUIRE | Semantics::RELEASE | Semantics::WORKGROUP,
        };
        let mut b = self.b();
        b.effect(Op::Barrier(barrier), &[]);
        let next = b.add(local_index, 1u32);
        let neighbour = b.rem(next, length);
        let theirs = b.access(tile, [neighbour]);
        let value = b.load(theirs);
        self.keep(value);
    }
}
