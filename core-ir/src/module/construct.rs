//! What `if`, `loop` and `switch` have beyond other instructions: blocks, results and jumps.

use orchil_core_type::define_id;
use smallvec::SmallVec;

use super::block::BlockData;
use super::value::Origin;
use crate::{BlockId, BlockOwner, InstId, Module, ValueId};

define_id! {
    pub(super) struct ConstructId;
}

/// The selector values that enter one block of a switch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    /// The values' bits, zero-extended.
    pub values: Vec<u64>,
    /// Whether all values without a case enter too. Exactly one case of a switch says so.
    pub is_default: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ConstructData {
    blocks: SmallVec<[BlockId; 4]>,
    cases: Vec<Case>,
    pub(super) results: SmallVec<[ValueId; 4]>,
    /// Every jump that has ever named this construct.
    pub(super) jumps: SmallVec<[InstId; 4]>,
}

impl Module {
    #[inline]
    fn construct(&self, inst: InstId) -> Option<&ConstructData> {
        self.insts[inst].construct.map(|id| &self.constructs[id])
    }

    fn construct_mut(&mut self, inst: InstId) -> &mut ConstructData {
        let id = self.insts[inst].construct;
        &mut self.constructs[id.expect("the instruction is a construct")]
    }

    /// The blocks of an instruction: true and false, body and continuing, or one for each case.
    #[inline]
    pub fn blocks(&self, inst: InstId) -> &[BlockId] {
        self.construct(inst).map_or(&[], |data| &data.blocks)
    }

    /// The cases of a switch, in the order of its blocks.
    pub fn cases(&self, inst: InstId) -> &[Case] {
        self.construct(inst).map_or(&[], |data| &data.cases)
    }

    /// The cases of a switch, to change.
    ///
    /// # Panics
    /// If the instruction is no construct.
    pub fn cases_mut(&mut self, switch: InstId) -> &mut [Case] {
        &mut self.construct_mut(switch).cases
    }

    /// Gives an `if` or `loop` its next block.
    ///
    /// # Panics
    /// If the instruction is no construct.
    pub fn add_block(&mut self, construct: InstId) -> BlockId {
        let owner = BlockOwner::Construct(construct);
        let block = self.blocks.alloc(BlockData::new(owner));
        if let Some(&previous) = self.blocks(construct).last() {
            self.blocks[previous].sibling = Some(block);
        }
        self.construct_mut(construct).blocks.push(block);
        block
    }

    /// Gives a `switch` its next case, and returns the case's block.
    ///
    /// # Panics
    /// If the instruction is no construct.
    pub fn add_case(&mut self, switch: InstId, case: Case) -> BlockId {
        self.construct_mut(switch).cases.push(case);
        self.add_block(switch)
    }

    /// The next block of the same construct: where a `fallthrough` goes.
    pub fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self.blocks[block].sibling
    }

    /// The live jumps of every kind that name a construct, oldest first.
    pub fn jumps(&self, construct: InstId) -> SmallVec<[InstId; 4]> {
        let all = self
            .construct(construct)
            .map_or(&[][..], |data| &data.jumps);
        let is_current =
            |&jump: &InstId| self.is_alive(jump) && self.op(jump).target() == Some(construct);
        let mut jumps: SmallVec<[InstId; 4]> = all.iter().copied().filter(is_current).collect();
        jumps.sort_unstable();
        jumps.dedup();
        jumps
    }

    /// Removes the results of a construct that fail the test. Its exits must drop their operands.
    pub fn retain_results(&mut self, construct: InstId, mut keep: impl FnMut(ValueId) -> bool) {
        let mut results = std::mem::take(&mut self.construct_mut(construct).results);
        results.retain(|&mut result| {
            let is_kept = keep(result);
            if !is_kept {
                self.values[result].origin = Origin::Dead;
            }
            is_kept
        });
        self.construct_mut(construct).results = results;
    }
}
