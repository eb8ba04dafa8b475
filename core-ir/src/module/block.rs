//! Blocks: doubly linked lists of instructions, with parameters.

use orchil_core_type::{TypeId, define_id};
use smallvec::SmallVec;

use super::value::Origin;
use crate::{FunctionId, InstId, Module, Position, ValueId};

define_id! {
    /// A list of instructions. Except for the root block, it ends with one terminator.
    pub struct BlockId;
}

/// What a block belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockOwner {
    /// It is the module's root block.
    Root,
    /// It is a function's body.
    Function(FunctionId),
    /// It is part of an `if`, `loop` or `switch`.
    Construct(InstId),
}

#[derive(Clone, Debug)]
pub(super) struct BlockData {
    first: Option<InstId>,
    last: Option<InstId>,
    owner: BlockOwner,
    /// The next block of the same construct.
    pub(super) sibling: Option<BlockId>,
    params: SmallVec<[ValueId; 4]>,
}

impl BlockData {
    pub(super) fn new(owner: BlockOwner) -> Self {
        Self {
            first: None,
            last: None,
            owner,
            sibling: None,
            params: SmallVec::new(),
        }
    }
}

/// The room between two neighbours in a block.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub(super) block: BlockId,
    pub(super) previous: Option<InstId>,
    pub(super) next: Option<InstId>,
}

impl Module {
    /// What a block belongs to.
    #[inline]
    pub fn owner(&self, block: BlockId) -> BlockOwner {
        self.blocks[block].owner
    }

    /// The block that holds an instruction.
    #[inline]
    pub fn parent(&self, inst: InstId) -> Option<BlockId> {
        self.insts[inst].block
    }

    /// The construct directly around an instruction.
    #[inline]
    pub fn enclosing(&self, inst: InstId) -> Option<InstId> {
        match self.owner(self.parent(inst)?) {
            BlockOwner::Construct(construct) => Some(construct),
            _ => None,
        }
    }

    /// An instruction and then the constructs around it, from the innermost.
    #[inline]
    pub fn outwards(&self, inst: InstId) -> impl Iterator<Item = InstId> + '_ {
        std::iter::successors(Some(inst), |&inner| self.enclosing(inner))
    }

    /// The constructs around an instruction, from the innermost.
    #[inline]
    pub fn constructs_around(&self, inst: InstId) -> impl Iterator<Item = InstId> + '_ {
        self.outwards(inst).skip(1)
    }

    /// The function that holds an instruction. It costs the instruction's nesting depth.
    #[inline]
    pub fn function_of(&self, mut inst: InstId) -> Option<FunctionId> {
        loop {
            match self.owner(self.parent(inst)?) {
                BlockOwner::Root => return None,
                BlockOwner::Function(function) => return Some(function),
                BlockOwner::Construct(construct) => inst = construct,
            }
        }
    }

    /// The function that holds a block, at any depth.
    pub fn function_of_block(&self, block: BlockId) -> Option<FunctionId> {
        match self.owner(block) {
            BlockOwner::Root => None,
            BlockOwner::Function(function) => Some(function),
            BlockOwner::Construct(construct) => self.function_of(construct),
        }
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first_inst(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block].first
    }

    /// The last instruction of a block.
    #[inline]
    pub fn last_inst(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block].last
    }

    /// The last instruction of a block, if it is a terminator.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> Option<InstId> {
        self.last_inst(block)
            .filter(|&inst| self.op(inst).is_terminator())
    }

    /// The instruction after this one in its block.
    #[inline]
    pub fn next_inst(&self, inst: InstId) -> Option<InstId> {
        self.insts[inst].next
    }

    /// The instruction before this one in its block.
    #[inline]
    pub fn previous_inst(&self, inst: InstId) -> Option<InstId> {
        self.insts[inst].previous
    }

    /// The instructions directly in a block.
    #[inline]
    pub fn insts(&self, block: BlockId) -> impl Iterator<Item = InstId> + '_ {
        let mut next = self.first_inst(block);
        std::iter::from_fn(move || {
            let inst = next?;
            next = self.next_inst(inst);
            Some(inst)
        })
    }

    /// The instructions in a block at any depth, in the order of the text. It needs no stack.
    #[inline]
    pub fn walk(&self, block: BlockId) -> impl Iterator<Item = InstId> + '_ {
        std::iter::successors(self.first_inst(block), move |&inst| {
            self.walk_next(block, inst)
        })
    }

    /// The instruction that follows `inst` in a [walk](Self::walk) of `within`.
    #[inline]
    pub fn walk_next(&self, within: BlockId, mut inst: InstId) -> Option<InstId> {
        let mut entering = self.blocks(inst).first().copied();
        loop {
            while let Some(block) = entering {
                if let Some(first) = self.first_inst(block) {
                    return Some(first);
                }
                entering = self.blocks[block].sibling;
            }
            if let Some(next) = self.next_inst(inst) {
                return Some(next);
            }
            let finished = self.parent(inst).filter(|&block| block != within)?;
            entering = self.blocks[finished].sibling;
            inst = self.enclosing(inst)?;
        }
    }

    /// The gap that a position names.
    #[inline]
    pub(super) fn gap_at(&self, position: Position) -> Gap {
        let beside = |other| self.parent(other).expect("the neighbour is in a block");
        let (block, previous, next) = match position {
            Position::End(block) => return self.gap_at_end(block),
            Position::Start(block) => (block, None, self.first_inst(block)),
            Position::Before(next) => (beside(next), self.previous_inst(next), Some(next)),
            Position::After(other) => (beside(other), Some(other), self.next_inst(other)),
        };
        Gap {
            block,
            previous,
            next,
        }
    }

    #[inline]
    pub(super) fn gap_at_end(&self, block: BlockId) -> Gap {
        Gap {
            block,
            previous: self.last_inst(block),
            next: None,
        }
    }

    /// Tells the neighbour before a gap what follows it now, and the one after what precedes it.
    #[inline]
    pub(super) fn relink(&mut self, gap: Gap, follower: Option<InstId>, leader: Option<InstId>) {
        match gap.previous {
            Some(previous) => self.insts[previous].next = follower,
            None => self.blocks[gap.block].first = follower,
        }
        match gap.next {
            Some(next) => self.insts[next].previous = leader,
            None => self.blocks[gap.block].last = leader,
        }
    }

    /// Puts an instruction at a position, taking it from where it was.
    ///
    /// # Panics
    /// If the position is beside an instruction that is in no block.
    pub fn place(&mut self, inst: InstId, position: Position) {
        self.detach(inst);
        self.insert_run(inst, inst, position);
    }

    /// Takes an instruction out of its block. It keeps its operands and can be placed again.
    #[inline]
    pub fn detach(&mut self, inst: InstId) {
        let data = &mut self.insts[inst];
        let Some(block) = data.block.take() else {
            return;
        };
        let gap = Gap {
            block,
            previous: data.previous.take(),
            next: data.next.take(),
        };
        self.relink(gap, gap.next, gap.previous);
    }

    /// Moves `first` and all that follows it in its block to the end of another block.
    pub fn move_tail(&mut self, first: InstId, to: BlockId) {
        self.move_run(first, None, Position::End(to));
    }

    /// Moves the instructions of a block from `first` up to `until`, which stays, or else to the
    /// block's end. They keep their order. That is much faster than placing each in turn.
    ///
    /// # Panics
    /// If `until` does not follow `first` in its block, or the position is beside an instruction
    /// that is in no block. The position must not be beside one of those that move.
    pub fn move_run(&mut self, first: InstId, until: Option<InstId>, position: Position) {
        if Some(first) == until {
            return;
        }
        let Some(block) = self.parent(first) else {
            return self.place(first, position);
        };
        let last = self.gap_at(until.map_or(Position::End(block), Position::Before));
        let last = last.previous.expect("`until` follows `first`");
        let left = Gap {
            block,
            previous: self.previous_inst(first),
            next: until,
        };
        self.relink(left, left.next, left.previous);
        self.insert_run(first, last, position);
    }

    /// Puts in instructions that are linked to each other, and that no block leads to.
    fn insert_run(&mut self, first: InstId, last: InstId, position: Position) {
        let gap = self.gap_at(position);
        self.relink(gap, Some(first), Some(last));
        self.insts[first].previous = gap.previous;
        self.insts[last].next = gap.next;
        let mut inst = first;
        loop {
            self.insts[inst].block = Some(gap.block);
            self.inherit_location(inst, position);
            if inst == last {
                return;
            }
            inst = self.next_inst(inst).expect("`until` follows `first`");
        }
    }

    /// The parameters of a block.
    #[inline]
    pub fn block_params(&self, block: BlockId) -> &[ValueId] {
        &self.blocks[block].params
    }

    /// Gives a block one more parameter. Whatever enters the block must pass an argument.
    pub fn add_block_param(&mut self, block: BlockId, ty: TypeId) -> ValueId {
        let value = self.new_value(ty, Origin::Param(block));
        self.blocks[block].params.push(value);
        value
    }

    /// Removes the parameters that fail the test.
    pub fn retain_block_params(&mut self, block: BlockId, mut keep: impl FnMut(ValueId) -> bool) {
        self.blocks[block].params.retain(|&mut param| {
            let is_kept = keep(param);
            if !is_kept {
                self.values[param].origin = Origin::Dead;
            }
            is_kept
        });
    }
}
