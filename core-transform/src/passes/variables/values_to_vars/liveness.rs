//! Which of some local variables hold different values that are needed at the same time.

use fixedbitset::FixedBitSet;
use orchil_core_ir::{BlockId, InstId, Module, Op, ValueId};
use rustc_hash::FxHashMap;

/// The most iterations of the dataflow analysis. It needs about one for each level of loop nesting.
const MAX_ROUNDS: u32 = 16;

/// The furthest that a store may be from its load to count as a copy.
const MAX_COPY_DISTANCE: usize = 64;

/// The variable whose current value a store writes, if it is such a copy.
pub(super) fn copied_variable(module: &Module, store: InstId) -> Option<ValueId> {
    let load = module.def(module.operand(store, 1))?;
    let source = (module.op(load) == Op::Load).then(|| module.operand(load, 0))?;
    let earlier = std::iter::successors(Some(store), |&inst| module.previous_inst(inst));
    let may_change = |inst| match module.op(inst) {
        Op::Store => module.operand(inst, 0) == source,
        op => op.is_construct(),
    };
    let mut between = earlier.skip(1).take(MAX_COPY_DISTANCE);
    (between.find(|&inst| inst == load || may_change(inst)) == Some(load)).then_some(source)
}

/// For each variable, by its number, those that are live when it is given another value than
/// theirs. The variables are declared in `body`, have no initial value, and are only loaded and
/// stored whole. It is `None` if loops nest too deep.
pub(super) fn interference(
    module: &Module,
    body: BlockId,
    numbers: &FxHashMap<ValueId, usize>,
) -> Option<Vec<FixedBitSet>> {
    let none = FixedBitSet::with_capacity(numbers.len());
    let mut liveness = Liveness {
        module,
        numbers,
        at_start: FxHashMap::default(),
        after: FxHashMap::default(),
        interference: vec![none; numbers.len()],
        has_changed: false,
    };
    for _ in 0..MAX_ROUNDS {
        liveness.block(body);
        if !std::mem::take(&mut liveness.has_changed) {
            return Some(liveness.interference);
        }
    }
    None
}

struct Liveness<'m> {
    module: &'m Module,
    numbers: &'m FxHashMap<ValueId, usize>,
    at_start: FxHashMap<BlockId, FixedBitSet>,
    after: FxHashMap<InstId, FixedBitSet>,
    interference: Vec<FixedBitSet>,
    /// Whether more is live at the start of some loop than its back edge assumed.
    has_changed: bool,
}

impl Liveness<'_> {
    /// Walks a block backwards, and gives what is live at its start.
    fn block(&mut self, block: BlockId) -> FixedBitSet {
        let module = self.module;
        let mut live = FixedBitSet::with_capacity(self.numbers.len());
        for inst in std::iter::successors(module.last_inst(block), |&it| module.previous_inst(it)) {
            match module.op(inst) {
                Op::Load | Op::Store | Op::Var => self.access(inst, &mut live),
                Op::If | Op::Loop | Op::Switch => live = self.construct(inst, live),
                op if op.target().is_some() => self.jump(op, block, &mut live),
                _ => {}
            }
        }
        live
    }

    fn construct(&mut self, construct: InstId, after: FixedBitSet) -> FixedBitSet {
        let (module, mut before) = (self.module, FixedBitSet::with_capacity(after.len()));
        self.after.insert(construct, after);
        // Only a back edge leads to an earlier block.
        for (index, &block) in module.blocks(construct).iter().enumerate().rev() {
            let live = self.block(block);
            let is_loop = module.op(construct) == Op::Loop;
            if is_loop && index == 0 {
                let assumed = self.at_start.get(&block);
                self.has_changed |= assumed.map_or(!live.is_clear(), |it| *it != live);
            }
            if !is_loop || index == 0 {
                before.union_with(&live);
            }
            self.at_start.insert(block, live);
        }
        before
    }

    fn jump(&self, op: Op, from: BlockId, live: &mut FixedBitSet) {
        let blocks = |construct| self.module.blocks(construct);
        let (entered, left) = match op {
            Op::Continue(target) => (Some(blocks(target)[1]), None),
            Op::NextIteration(target) => (Some(blocks(target)[0]), None),
            Op::BreakIf(target) => (Some(blocks(target)[0]), Some(target)),
            Op::Fallthrough(_) => (self.module.next_block(from), None),
            _ => (None, op.target()),
        };
        let entered = entered.and_then(|block| self.at_start.get(&block));
        let left = left.and_then(|construct| self.after.get(&construct));
        entered
            .into_iter()
            .chain(left)
            .for_each(|needed| live.union_with(needed));
    }

    fn access(&mut self, inst: InstId, live: &mut FixedBitSet) {
        let (module, op) = (self.module, self.module.op(inst));
        let var = match op {
            Op::Var => module.result(inst),
            _ => Some(module.operand(inst, 0)),
        };
        let Some(&own) = var.and_then(|var| self.numbers.get(&var)) else {
            return;
        };
        match op {
            Op::Store => {
                let source = copied_variable(module, inst).and_then(|it| self.numbers.get(&it));
                let others = live.ones().filter(|other| Some(other) != source);
                self.interference[own].extend(others);
            }
            // A variable that may be read uninitialized interferes with all others.
            Op::Var if live.contains(own) => self.interference[own].insert_range(..),
            _ => {}
        }
        live.set(own, op == Op::Load);
    }
}
