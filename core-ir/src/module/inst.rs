//! Instructions: making, changing and destroying them.

use bitflags::bitflags;
use orchil_core_type::TypeId;

use super::block::Gap;
use super::construct::ConstructData;
use super::node::{Node, Role};
use crate::{Effects, InstId, Module, Op, Position, ValueId};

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
    }
}

impl Module {
    /// Makes an instruction that is in no block yet. It has a result unless `ty` is void.
    ///
    /// Nothing is checked; that is the validator's job. A construct starts without blocks.
    pub fn create_inst(&mut self, op: Op, ty: TypeId, operands: &[ValueId]) -> InstId {
        self.create_between(None, op, ty, operands).0
    }

    /// Makes and places an instruction in one step, and gives its result too. A position behind
    /// something moves on, so that instructions stand in the order in which they are made.
    #[inline(never)]
    pub(crate) fn create_inst_at(
        &mut self,
        position: &mut Position,
        op: &Op,
        ty: TypeId,
        operands: &[ValueId],
    ) -> (InstId, Option<ValueId>) {
        let inst = self.nodes.next_id();
        let place = match *position {
            Position::Start(_) | Position::After(_) => {
                std::mem::replace(position, Position::After(inst))
            }
            place => place,
        };
        let gap = self.link_neighbours(place, inst);
        self.create_between(Some(gap), *op, ty, operands)
    }

    #[inline(always)]
    fn create_between(
        &mut self,
        gap: Option<Gap>,
        op: Op,
        ty: TypeId,
        operands: &[ValueId],
    ) -> (InstId, Option<ValueId>) {
        let inst = self.nodes.next_id();
        let result = (ty != TypeId::VOID).then_some(inst.as_value());
        self.census.add_type(ty);
        let node = Node {
            op,
            block: gap.map(|gap| gap.block),
            previous: gap.and_then(|gap| gap.previous),
            next: gap.and_then(|gap| gap.next),
            older: self.census.add(inst, op.code()),
            effects: op.effects(),
            is_alive: true,
            ..Node::new(result.map_or(Role::Effect, Role::Computed), ty)
        };
        self.nodes.alloc(node);
        self.fill_operands(inst, operands);
        if op.is_construct() {
            return (inst, self.make_construct(inst));
        }
        if op.code().has_immediate() {
            self.register(inst);
        }
        (inst, result)
    }

    /// Gives a new construct its record, and a result if it was made with a type.
    #[inline(never)]
    fn make_construct(&mut self, inst: InstId) -> Option<ValueId> {
        let node = &mut self.nodes[inst];
        node.role = Role::Construct(self.constructs.alloc(ConstructData::default()));
        let ty = std::mem::replace(&mut node.ty, TypeId::VOID);
        (ty != TypeId::VOID).then(|| self.add_result(inst, ty))
    }

    /// Tells the function or construct that an instruction names.
    #[inline(never)]
    fn register(&mut self, inst: InstId) {
        let op = self.op(inst);
        if let Op::Call(callee) = op {
            self.functions[callee].calls.push(inst);
        } else if let Some(target) = op.target()
            && let Role::Construct(construct) = self.nodes[target].role
        {
            self.constructs[construct].jumps.push(inst);
        }
    }

    /// What an instruction does.
    #[inline]
    pub fn op(&self, inst: InstId) -> Op {
        self.nodes[inst].op
    }

    /// Changes what an instruction does, keeping its operands and result.
    ///
    /// # Panics
    /// If it would become a construct or stop being one.
    pub fn set_op(&mut self, inst: InstId, op: Op) {
        let old = std::mem::replace(&mut self.nodes[inst].op, op);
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
        self.nodes[inst].flags
    }

    /// Replaces the qualifiers of an instruction.
    #[inline]
    pub fn set_flags(&mut self, inst: InstId, flags: InstFlags) {
        let data = &mut self.nodes[inst];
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
        self.nodes[inst].effects
    }

    /// The result of an instruction that is no construct.
    #[inline]
    pub fn result(&self, inst: InstId) -> Option<ValueId> {
        let has_result = matches!(self.nodes[inst].role, Role::Computed(_) | Role::Dead(_));
        has_result.then_some(inst.as_value())
    }

    /// The type of that result, or void.
    #[inline]
    pub fn result_ty(&self, inst: InstId) -> TypeId {
        self.nodes[inst].ty
    }

    /// The results of any instruction. Only a construct can have several.
    #[inline]
    pub fn results(&self, inst: InstId) -> &[ValueId] {
        match &self.nodes[inst].role {
            Role::Computed(result) | Role::Dead(result) => std::slice::from_ref(result),
            Role::Construct(construct) => &self.constructs[*construct].results,
            _ => &[],
        }
    }

    /// Gives a construct one more result, or any other instruction its only one.
    ///
    /// # Panics
    /// If it is no construct, and has a result already.
    pub fn add_result(&mut self, inst: InstId, ty: TypeId) -> ValueId {
        if let Role::Construct(construct) = self.nodes[inst].role {
            let value = self.new_value(ty, Role::ResultOf(inst));
            self.constructs[construct].results.push(value);
            return value;
        }
        assert!(self.result(inst).is_none(), "it has a result already");
        self.nodes[inst].role = Role::Computed(inst.as_value());
        self.set_ty(inst.as_value(), ty);
        inst.as_value()
    }

    /// Whether an instruction has not been destroyed.
    #[inline]
    pub fn is_alive(&self, inst: InstId) -> bool {
        self.nodes[inst].is_alive
    }

    /// Every live instruction, oldest first. This is much faster than walking functions.
    #[inline]
    pub fn live_insts(&self) -> impl DoubleEndedIterator<Item = InstId> + '_ {
        let all = self.nodes.iter();
        all.filter(|(_, data)| data.is_alive).map(|(inst, _)| inst)
    }

    /// Removes an instruction for good, with all that its blocks hold.
    /// Its results must have no uses left by the time that the module is validated.
    pub fn destroy(&mut self, inst: InstId) {
        self.bury(inst);
        if self.op(inst).is_construct() {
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
                self.bury(inner);
            }
        }
    }

    #[inline]
    fn bury(&mut self, inst: InstId) {
        self.detach(inst);
        let data = &mut self.nodes[inst];
        if !std::mem::replace(&mut data.is_alive, false) {
            return;
        }
        self.census.remove(data.op.code());
        match data.role {
            Role::Computed(result) => data.role = Role::Dead(result),
            Role::Construct(construct) => {
                for &result in &self.constructs[construct].results {
                    self.nodes[result.node()].role = Role::Dead(result);
                }
            }
            _ => {}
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
