//! The declarations that have an atomic type.
//!
//! The IR has no atomic types. A variable or struct member is declared atomic if any atomic
//! instruction reaches it, and the `atomics` pass makes sure that no other access does.

use orchil_core_ir::{Module, Op, TypeId, ValueId};
use orchil_core_transform::BufferAddress;
use rustc_hash::FxHashSet;

use crate::dialect;

/// A declaration that holds numbers or arrays of them, and no struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    Variable(ValueId),
    Member { structure: TypeId, index: u32 },
}

impl Cell {
    /// The innermost declaration that a pointer leads into.
    pub(crate) fn of(module: &Module, pointer: ValueId) -> Self {
        let address = BufferAddress::of(module, pointer);
        let (mut cell, mut ty) = (
            Self::Variable(address.root),
            module.content_ty(address.root),
        );
        for &index in address.descriptor.iter().chain(&address.path) {
            let index = module.constant_u32(index).unwrap_or(0);
            if module.types.as_struct(ty).is_some() {
                cell = Self::Member {
                    structure: ty,
                    index,
                };
            }
            ty = module.types.element(ty, index).unwrap_or(ty);
        }
        cell
    }

    /// Those that an atomic instruction reaches.
    pub(crate) fn atomic(module: &Module) -> FxHashSet<Self> {
        use orchil_core_ir::Opcode::{Atomic, Dialect};
        let atomics = module.find_where(&[Atomic, Dialect], |inst| is_atomic(module.op(inst)));
        let cell = |inst| Self::of(module, module.operand(inst, 0));
        atomics.into_iter().map(cell).collect()
    }
}

fn is_atomic(op: Op) -> bool {
    matches!(op, Op::Atomic(_)) || op == Op::Dialect(&dialect::COMPARE_EXCHANGE_WEAK)
}
