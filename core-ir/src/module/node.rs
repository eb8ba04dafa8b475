//! The record behind every instruction and every value.
//!
//! An instruction and its result share one record, which holds the first operands too. So a pass
//! gets from a value to the op that gives it, or from an instruction to its type, without a look
//! anywhere else.

use orchil_core_type::{TypeId, define_id};

use super::construct::ConstructId;
use super::operands::{Operands, SlotId};
use super::value::{AttributesId, NameId};
use crate::{BlockId, Effects, InstFlags, Module, Op};

define_id! {
    /// An instruction.
    pub struct InstId;
}

define_id! {
    /// A constant, a parameter or the result of an instruction.
    pub struct ValueId;
}

impl InstId {
    /// The value that shares this instruction's record.
    #[inline]
    pub(super) const fn as_value(self) -> ValueId {
        ValueId(self.0)
    }
}

impl ValueId {
    /// The id of this value's record.
    #[inline]
    pub(super) const fn node(self) -> InstId {
        InstId(self.0)
    }
}

/// What a record stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    /// An instruction and its result.
    Computed(ValueId),
    /// A value that has been removed, or an instruction that was destroyed with its result.
    Dead(ValueId),
    /// An instruction without a result.
    Effect,
    /// An `if`, `loop` or `switch`. Its results have records of their own.
    Construct(ConstructId),
    /// A result of this construct.
    ResultOf(InstId),
    Param(BlockId),
    /// A scalar constant whose bits fit here, as nearly all do.
    Bits(u32),
    /// A composite constant whose bits are all zero.
    Zero,
    /// Any other constant, by its position in the pool.
    Constant(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) role: Role,

    // Of a value. An instruction without a result has the type void.
    pub(super) ty: TypeId,
    pub(super) first_use: Option<SlotId>,
    pub(super) name: Option<NameId>,
    pub(super) attributes: Option<AttributesId>,

    // Of an instruction.
    pub(super) op: Op,
    pub(super) operands: Operands,
    pub(super) block: Option<BlockId>,
    pub(super) previous: Option<InstId>,
    pub(super) next: Option<InstId>,
    /// The instruction that was made before it with the same opcode.
    pub(super) older: Option<InstId>,
    pub(super) flags: InstFlags,
    /// Those of the op and the flags together, kept here since every walk asks.
    pub(super) effects: Effects,
    /// Whether it is an instruction that has not been destroyed.
    pub(super) is_alive: bool,
}

impl Node {
    /// The record of a value that is no instruction.
    #[inline]
    pub(super) fn new(role: Role, ty: TypeId) -> Self {
        Self {
            role,
            ty,
            first_use: None,
            name: None,
            attributes: None,
            op: Op::Unreachable,
            operands: Operands::NONE,
            block: None,
            previous: None,
            next: None,
            older: None,
            flags: InstFlags::empty(),
            effects: Effects::empty(),
            is_alive: false,
        }
    }

    #[inline]
    pub(super) fn is_constant(&self) -> bool {
        matches!(self.role, Role::Bits(_) | Role::Zero | Role::Constant(_))
    }
}

impl Module {
    #[inline]
    pub(super) fn value(&self, value: ValueId) -> &Node {
        &self.nodes[value.node()]
    }

    #[inline]
    pub(super) fn value_mut(&mut self, value: ValueId) -> &mut Node {
        &mut self.nodes[value.node()]
    }

    /// Makes a value that is no instruction's own result.
    #[inline(never)]
    pub(super) fn new_value(&mut self, ty: TypeId, role: Role) -> ValueId {
        self.census.add_type(ty);
        self.nodes.alloc(Node::new(role, ty)).as_value()
    }
}
