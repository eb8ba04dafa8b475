//! Instructions: making, changing and destroying them.

use bitflags::bitflags;
use orchil_core_type::{TypeId, define_id};

use super::block::Gap;
use super::construct::{ConstructData, ConstructId};
use super::operands::Span;
use super::value::Origin;
use crate::{BlockId, Effects, Module, Op, Position, ValueId};

define_id! {
    /// An instruction.
    pub struct InstId;
}

bitflags! {
    /// Qualifiers on an instruction. A pass that replaces an instruction passes them on.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u8 {
        /// It is not fused with other operations or reassociated.
        const PRECISE = 1;
        /// Its result may differ between invocations, though it selects a resource.
        const NON_UNIFORM = 1 << 1;
        /// Sixteen bits of precision are enough.
        const RELAXED = 1 << 2;
        /// The access is never removed, repeated or merged with another.
        const VOLATILE = 1 << 3;
        /// The access sees, or is seen by, other invocations.
        const COHERENT = 1 << 4;
        /// A hint to unroll this loop, or to flatten this branch.
        const FLATTEN = 1 << 5;
        /// A hint to keep this loop or branch.
        const DONT_FLATTEN = 1 << 6;
        /// The source promises that this signed arithmetic does not overflow.
        const NO_SIGNED_WRAP = 1 << 7;
    }
}

#[derive(Clone, Debug)]
pub(super) struct InstData {
    pub(super) op: Op,
    pub(super) operands: Span,
    /// For a construct this stays empty; its results are in [`ConstructData`].
    pub(super) result: Option<ValueId>,
    /// A copy of that result's type, or void.
    pub(super) ty: TypeId,
    pub(super) construct: Option<ConstructId>,
    pub(super) block: Option<BlockId>,
    pub(super) previous: Option<InstId>,
    pub(super) next: Option<InstId>,
    /// The instruction that was made before it with the same opcode.
    pub(super) older: Option<InstId>,
    flags: InstFlags,
    /// The effects of the op and the flags, cached because every walk over the code reads them.
    effects: Effects,
    pub(super) is_alive: bool,
}

impl InstData {
    pub(super) const DEAD: Self = Self {
        op: Op::Unreachable,
        operands: Span::EMPTY,
        result: None,
        ty: TypeId::VOID,
        construct: None,
        block: None,
        previous: None,
        next: None,
        older: None,
        flags: InstFlags::empty(),
        effects: Effects::empty(),
        is_alive: false,
    };
}

impl Module {
    /// Makes an instruction that is in no block yet. It has a result unless `ty` is void.
    ///
    /// Nothing is checked; that is the validator's job. A construct starts without blocks.
    pub fn create_inst(&mut self, op: Op, ty: TypeId, operands: &[ValueId]) -> InstId {
        self.create_between(None, op, ty, operands).0
    }

    /// Makes and places an instruction in one step, and gives its result too. A `Start` or `After`
    /// position advances past the new instruction, so that instructions stand in the order in which
    /// they are made.
    #[inline(never)]
    pub(crate) fn create_inst_at(
        &mut self,
        position: &mut Position,
        op: &Op,
        ty: TypeId,
        operands: &[ValueId],
    ) -> (InstId, Option<ValueId>) {
        let inst = self.insts.next_id();
        let place = match *position {
            Position::Start(_) | Position::After(_) => {
                std::mem::replace(position, Position::After(inst))
            }
            place => place,
        };
        let gap = self.gap_at(place);
        self.relink(gap, Some(inst), Some(inst));
        let made = self.create_between(Some(gap), *op, ty, operands);
        self.inherit_location(inst, place);
        made
    }

    /// The fast path of `create_inst_at`, for the end of a block and an op that is no call, jump or
    /// construct. It takes a third less time.
    #[inline(never)]
    pub(crate) fn append_plain<const N: usize>(
        &mut self,
        block: BlockId,
        op: &Op,
        ty: TypeId,
        operands: [ValueId; N],
    ) -> (InstId, Option<ValueId>) {
        let inst = self.insts.next_id();
        let gap = self.gap_at_end(block);
        self.relink(gap, Some(inst), Some(inst));
        let result = (ty != TypeId::VOID).then(|| self.new_value(ty, Origin::Result(inst)));
        self.store_inst(inst, Some(gap), op, op.code().effects(), (result, ty), N);
        self.append_slot_array(inst, operands);
        self.inherit_location(inst, Position::End(block));
        (inst, result)
    }

    #[inline]
    fn create_between(
        &mut self,
        gap: Option<Gap>,
        op: Op,
        ty: TypeId,
        operands: &[ValueId],
    ) -> (InstId, Option<ValueId>) {
        let inst = self.insts.next_id();
        let result = (ty != TypeId::VOID).then(|| self.new_value(ty, Origin::Result(inst)));
        self.store_inst(inst, gap, &op, op.effects(), (result, ty), operands.len());
        self.append_slots(inst, operands);
        if op.is_construct() || op.code().has_immediate() {
            self.register(inst);
        }
        (inst, result)
    }

    /// Stores an instruction whose operands are the next slots of the pool. The caller appends
    /// those.
    #[inline]
    fn store_inst(
        &mut self,
        inst: InstId,
        gap: Option<Gap>,
        op: &Op,
        effects: Effects,
        (result, ty): (Option<ValueId>, TypeId),
        operand_count: usize,
    ) {
        let data = InstData {
            op: *op,
            operands: self.next_span(operand_count),
            result,
            ty,
            construct: None,
            block: gap.map(|gap| gap.block),
            previous: gap.and_then(|gap| gap.previous),
            next: gap.and_then(|gap| gap.next),
            older: self.census.add(inst, op.code()),
            flags: InstFlags::empty(),
            effects,
            is_alive: true,
        };
        self.insts.alloc(data);
    }

    fn make_construct(&mut self, inst: InstId) {
        let data = &mut self.insts[inst];
        let id = self.constructs.alloc(ConstructData::default());
        data.construct = Some(id);
        data.ty = TypeId::VOID;
        if let Some(result) = data.result.take() {
            self.constructs[id].results.push(result);
        }
    }

    /// Gives a new construct its `ConstructData`, and adds a call or jump to the list of its callee
    /// or target.
    #[inline(never)]
    fn register(&mut self, inst: InstId) {
        let op = self.op(inst);
        if op.is_construct() && self.insts[inst].construct.is_none() {
            self.make_construct(inst);
        } else if let Op::Call(callee) = op {
            self.functions[callee].calls.push(inst);
        } else if let Some(target) = op.target()
            && let Some(construct) = self.insts[target].construct
        {
            self.constructs[construct].jumps.push(inst);
        }
    }

    /// What an instruction does.
    #[inline]
    pub fn op(&self, inst: InstId) -> Op {
        self.insts[inst].op
    }

    /// Changes what an instruction does, keeping its operands and result.
    ///
    /// # Panics
    /// If it would become a construct or stop being one.
    pub fn set_op(&mut self, inst: InstId, op: Op) {
        let old = std::mem::replace(&mut self.insts[inst].op, op);
        assert_eq!(old.is_construct(), op.is_construct());
        self.set_flags(inst, self.flags(inst));
        if old != op && self.is_alive(inst) {
            self.census.change(inst, old.code(), op.code());
            self.register(inst);
        }
    }

    /// The qualifiers of an instruction.
    #[inline]
    pub fn flags(&self, inst: InstId) -> InstFlags {
        self.insts[inst].flags
    }

    /// Replaces the qualifiers of an instruction.
    #[inline]
    pub fn set_flags(&mut self, inst: InstId, flags: InstFlags) {
        let data = &mut self.insts[inst];
        data.flags = flags;
        self.census.flags |= flags;
        data.effects = data.op.effects();
        if flags.contains(InstFlags::VOLATILE) {
            data.effects |= Effects::WRITES;
        }
    }

    /// The effects of an instruction's op, and those of being volatile.
    #[inline]
    pub fn effects(&self, inst: InstId) -> Effects {
        self.insts[inst].effects
    }

    /// The result of an instruction that is no construct.
    #[inline]
    pub fn result(&self, inst: InstId) -> Option<ValueId> {
        self.insts[inst].result
    }

    /// The type of that result, or void.
    #[inline]
    pub fn result_ty(&self, inst: InstId) -> TypeId {
        self.insts[inst].ty
    }

    /// The results of any instruction. Only a construct can have several.
    #[inline]
    pub fn results(&self, inst: InstId) -> &[ValueId] {
        let data = &self.insts[inst];
        match data.construct {
            Some(construct) => &self.constructs[construct].results,
            None => data.result.as_slice(),
        }
    }

    /// Gives a construct one more result, or any other instruction its only one.
    pub fn add_result(&mut self, inst: InstId, ty: TypeId) -> ValueId {
        let value = self.new_value(ty, Origin::Result(inst));
        match self.insts[inst].construct {
            Some(construct) => self.constructs[construct].results.push(value),
            None => {
                self.insts[inst].ty = ty;
                if let Some(old) = self.insts[inst].result.replace(value) {
                    self.values[old].origin = Origin::Dead;
                }
            }
        }
        value
    }

    /// Whether an instruction has not been destroyed.
    #[inline]
    pub fn is_alive(&self, inst: InstId) -> bool {
        self.insts[inst].is_alive
    }

    /// Every live instruction, oldest first. This is much faster than walking functions.
    #[inline]
    pub fn live_insts(&self) -> impl DoubleEndedIterator<Item = InstId> + '_ {
        let all = self.insts.iter();
        all.filter(|(_, data)| data.is_alive).map(|(inst, _)| inst)
    }

    /// Removes an instruction for good, with all that its blocks hold.
    /// Its results must have no uses left by the time that the module is validated.
    pub fn destroy(&mut self, inst: InstId) {
        self.leave_tombstone(inst);
        if self.insts[inst].construct.is_some() {
            self.destroy_blocks(inst);
        }
    }

    #[inline(never)]
    fn destroy_blocks(&mut self, construct: InstId) {
        let mut blocks = self.blocks(construct).to_vec();
        while let Some(block) = blocks.pop() {
            self.retain_block_params(block, |_| false);
            while let Some(inner) = self.first_inst(block) {
                blocks.extend_from_slice(self.blocks(inner));
                self.leave_tombstone(inner);
            }
        }
    }

    /// Takes one instruction out of its block and its use-lists, and marks it and its results dead.
    #[inline]
    fn leave_tombstone(&mut self, inst: InstId) {
        self.detach(inst);
        let data = &mut self.insts[inst];
        if !std::mem::replace(&mut data.is_alive, false) {
            return;
        }
        self.census.remove(data.op.code());
        let results = match data.construct {
            Some(construct) => &self.constructs[construct].results[..],
            None => data.result.as_slice(),
        };
        for &result in results {
            self.values[result].origin = Origin::Dead;
        }
        self.clear_operands(inst);
    }

    /// Makes every use of an instruction's result a use of `value`, and destroys the instruction.
    /// An unnamed `value` inherits the name.
    pub fn replace_inst(&mut self, inst: InstId, value: ValueId) {
        if let Some(result) = self.result(inst) {
            if self.name(value).is_none() {
                self.copy_name(result, value);
            }
            self.replace_all_uses(result, value);
        }
        self.destroy(inst);
    }
}
