//! Blocks: doubly linked lists of instructions, with parameters.

use orchil_core_type::{TypeId, define_id};
use smallvec::SmallVec;

use super::inst::InstData;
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

    /// Links the neighbours of a position to an instruction, and returns them for its own links.
    #[inline]
    pub(super) fn link_neighbours(&mut self, position: Position, inst: InstId) -> Gap {
        let beside = |data: &InstData| data.block.expect("the neighbour is in a block");
        let position = match position {
            Position::Start(_) | Position::After(_) => self.as_before_or_end(position),
            _ => position,
        };
        let gap = match position {
            Position::Before(next) => {
                let data = &mut self.insts[next];
                Gap {
                    block: beside(data),
                    previous: data.previous.replace(inst),
                    next: Some(next),
                }
            }
            Position::End(block) => Gap {
                block,
                previous: self.blocks[block].last.replace(inst),
                next: None,
            },
            _ => unreachable!("`Start` and `After` were converted above"),
        };
        match gap.previous {
            Some(previous) => self.insts[previous].next = Some(inst),
            None => self.blocks[gap.block].first = Some(inst),
        }
        gap
    }

    /// The same position as `Before` an instruction, or as the `End` of a block.
    #[inline(never)]
    fn as_before_or_end(&self, position: Position) -> Position {
        let (block, next) = match position {
            Position::Start(block) => (Some(block), self.first_inst(block)),
            Position::After(other) => (self.parent(other), self.next_inst(other)),
            _ => return position,
        };
        let block = block.expect("the neighbour is in a block");
        next.map_or(Position::End(block), Position::Before)
    }

    /// Puts an instruction at a position, taking it from where it was.
    ///
    /// # Panics
    /// If the position is beside an instruction that is in no block.
    pub fn place(&mut self, inst: InstId, position: Position) {
        self.detach(inst);
        let gap = self.link_neighbours(position, inst);
        let data = &mut self.insts[inst];
        data.block = Some(gap.block);
        data.previous = gap.previous;
        data.next = gap.next;
        self.inherit_location(inst, position);
    }

    /// Takes an instruction out of its block. It keeps its operands and can be placed again.
    #[inline]
    pub fn detach(&mut self, inst: InstId) {
        let data = &mut self.insts[inst];
        let Some(block) = data.block.take() else {
            return;
        };
        let (previous, next) = (data.previous.take(), data.next.take());
        match previous {
            Some(previous) => self.insts[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.insts[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// Moves `first` and all that follows it in its block to the end of another block.
    pub fn move_tail(&mut self, first: InstId, to: BlockId) {
        let mut next = Some(first);
        while let Some(inst) = next {
            next = self.next_inst(inst);
            self.place(inst, Position::End(to));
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
