//! Flattens long else-if chains, in which SPIR-V nests each arm inside the one before.
//!
//! ```text
//! if a { x } else {                  switch $once 0u { [default]: {
//!   if b { y } else {          =>      if a { x; exit $once }
//!     z                                if b { y; exit $once }
//!   }                                  z
//! }                                  } }
//! ```
//!
//! A chain of any length then takes two levels of nesting, so passes that recurse need no more stack.

use orchil_core_ir::{BlockId, Builder, InstId, Module, Op, Position, SideTable, ValueId};

use crate::error::Result;
use crate::limits::Budget;
use crate::parse::Values;
use crate::parse::switch::run_once;

/// Shorter chains keep their nesting, which every target can print.
pub(super) const SHORTEST_FLATTENED: usize = 48;

/// Flattens the long chains of a function, and returns how deeply its constructs then nest.
pub(super) fn flatten(module: &mut Module, body: BlockId, budget: &mut Budget) -> Result<usize> {
    let mut is_later_arm = SideTable::<InstId, bool>::new();
    let branches: Vec<InstId> = (module.walk(body))
        .filter(|&inst| module.op(inst) == Op::If)
        .collect();
    for first in branches {
        if is_later_arm[first] {
            continue;
        }
        let chain = std::iter::successors(Some(first), |&arm| next_arm(module, arm));
        let chain: Vec<InstId> = chain.collect();
        chain.iter().for_each(|&arm| is_later_arm[arm] = true);
        if chain.len() >= SHORTEST_FLATTENED {
            flatten_chain(module, &chain, budget)?;
        }
    }
    Ok(depth(module, body))
}

/// The `if` that ends the false side of this one.
fn next_arm(module: &Module, arm: InstId) -> Option<InstId> {
    let end = module.terminator(*module.blocks(arm).get(1)?)?;
    let last = module.previous_inst(end)?;
    (module.op(last) == Op::If).then_some(last)
}

fn flatten_chain(module: &mut Module, chain: &[InstId], budget: &mut Budget) -> Result<()> {
    let first = chain[0];
    let (once, block) = run_once(&mut Builder::before(module, first));
    module.place(first, Position::End(block));
    move_condition_in(module, once, block);
    let results = Values::from(module.results(first));
    for &old in &results {
        let new = module.add_result(once, module.ty(old));
        module.copy_name(old, new);
        module.replace_all_uses(old, new);
    }
    Builder::at_end(module, block).exit(once, &results);

    for &arm in chain {
        // Each arm is followed by one terminator, which its exits can run in their place.
        let Some(end) = module.next_inst(arm) else {
            break;
        };
        for exit in module.jumps(arm) {
            budget.spend(module.operands(end).len())?;
            let operands = operands_through(module, end, arm, exit);
            module.set_op(exit, module.op(end));
            module.set_operands(exit, &operands);
        }
        module.destroy(end);
        module.retain_results(arm, |_| false);

        let otherwise = module.blocks(arm)[1];
        if let Some(start) = module.first_inst(otherwise) {
            module.move_tail(start, block);
        }
        Builder::at_end(module, otherwise).exit(arm, &[]);
    }
    Ok(())
}

/// Moves what computes the first condition into the switch, where a printer can inline it.
fn move_condition_in(module: &mut Module, once: InstId, block: BlockId) {
    while let Some(previous) = module.previous_inst(once)
        && !module.op(previous).is_construct()
        && let Some(user) = module.result(previous).and_then(|it| module.single_use(it))
        && module.parent(user.inst) == Some(block)
        && let Some(first) = module.first_inst(block)
    {
        module.place(previous, Position::Before(first));
    }
}

/// The operands that `end` has when control leaves `arm` through `exit`.
fn operands_through(module: &Module, end: InstId, arm: InstId, exit: InstId) -> Values {
    let passed = module.results(arm).iter().zip(module.operands(exit));
    let passed: rustc_hash::FxHashMap<&ValueId, &ValueId> = passed.collect();
    let substitute = |operand| **passed.get(operand).unwrap_or(&operand);
    module.operands(end).iter().map(substitute).collect()
}

fn depth(module: &Module, body: BlockId) -> usize {
    let mut depths = SideTable::<InstId, usize>::new();
    let mut deepest = 0;
    for inst in module.walk(body).filter(|&it| module.op(it).is_construct()) {
        depths[inst] = 1 + module.enclosing(inst).map_or(0, |outer| depths[outer]);
        deepest = deepest.max(depths[inst]);
    }
    deepest
}
