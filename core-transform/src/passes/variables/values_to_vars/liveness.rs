//! Which of some local variables hold different values that are needed at the same time.

use fixedbitset::FixedBitSet;
use orchil_core_ir::{BlockId, InstId, Module, Op};
use rustc_hash::FxHashMap;

use super::web::Web;

/// The most iterations of the dataflow analysis. It needs about one for each level of loop nesting.
const MAX_ROUNDS: u32 = 16;

/// For each variable, by its number, those that are live when it is given another value than
/// theirs. The variables are declared in `body`, have no initial value, and are only loaded and
/// stored whole. It is `None` if loops nest too deep.
pub(super) fn interference(module: &Module, body: BlockId, web: &Web) -> Option<Vec<FixedBitSet>> {
    let mut live = FixedBitSet::with_capacity(web.vars.len());
    let mut liveness = Liveness {
        module,
        web,
        at_start: FxHashMap::default(),
        open: Vec::new(),
        interference: vec![live.clone(); web.vars.len()],
        has_changed: false,
    };
    for _ in 0..MAX_ROUNDS {
        liveness.block(body, &mut live);
        if !std::mem::take(&mut liveness.has_changed) {
            return Some(liveness.interference);
        }
    }
    None
}

struct Liveness<'m> {
    module: &'m Module,
    web: &'m Web,
    /// For the blocks that jumps enter: those of loops and switches.
    at_start: FxHashMap<BlockId, FixedBitSet>,
    /// The constructs around the current block, outermost first.
    open: Vec<Open>,
    interference: Vec<FixedBitSet>,
    /// Whether more is live at the start of some loop than its back edge assumed.
    has_changed: bool,
}

struct Open {
    construct: InstId,
    live_after: FixedBitSet,
}

impl Liveness<'_> {
    /// Walks a block backwards, and leaves in `live` what is live at its start.
    fn block(&mut self, block: BlockId, live: &mut FixedBitSet) {
        let module = self.module;
        live.clear();
        for inst in std::iter::successors(module.last_inst(block), |&it| module.previous_inst(it)) {
            match module.op(inst) {
                Op::Load | Op::Store | Op::Var => self.access(inst, live),
                Op::If | Op::Loop | Op::Switch => self.construct(inst, live),
                op if op.target().is_some() => self.jump(op, block, live),
                _ => {}
            }
        }
    }

    /// Turns what is live after a construct into what is live before it.
    fn construct(&mut self, construct: InstId, live: &mut FixedBitSet) {
        let (module, op) = (self.module, self.module.op(construct));
        let mut within = live.clone();
        self.open.push(Open {
            construct,
            live_after: live.clone(),
        });
        live.clear();
        // Only a back edge leads to an earlier block.
        for (index, &block) in module.blocks(construct).iter().enumerate().rev() {
            self.block(block, &mut within);
            if op != Op::Loop || index == 0 {
                live.union_with(&within);
            }
            if op != Op::If {
                let assumed = self.at_start.insert(block, within.clone());
                let is_new = assumed.map_or(!within.is_clear(), |it| it != within);
                self.has_changed |= op == Op::Loop && index == 0 && is_new;
            }
        }
        self.open.pop();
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
        let left = (self.open.iter()).rfind(|open| Some(open.construct) == left);
        let left = left.map(|open| &open.live_after);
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
        let Some(own) = var.and_then(|var| self.web.number(var)) else {
            return;
        };
        match op {
            Op::Store => {
                let others = &mut self.interference[own];
                let spared = self.web.source(inst).filter(|&it| !others.contains(it));
                others.union_with(live);
                spared.inspect(|&source| others.remove(source));
            }
            // A variable that may be read uninitialized interferes with all others.
            Op::Var if live.contains(own) => self.interference[own].insert_range(..),
            _ => {}
        }
        live.set(own, op == Op::Load);
    }
}
