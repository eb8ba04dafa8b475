//! Merges each run of cases that fall through into one case, without copying code.
//!
//! ```text
//! switch %s {                        switch %s {
//!   [1]: { a  fallthrough }            [1, 2]: {
//!   [2]: { b  exit }            =>       if (%s == 1) { a }
//!   [default]: { exit }                  b  exit
//! }                                    }
//!                                      [default]: { exit }
//!                                    }
//! ```

use orchil_core_ir::{BlockId, Builder, Case, InstId, Module, Op, Opcode, ValueId};

use crate::Error;
use crate::passes::variables::construct_values_to_vars;

/// Leaves no `fallthrough`.
pub fn remove_fallthrough(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Fallthrough) {
        return Ok(());
    }
    for switch in module.find_codes(&[Opcode::Switch]) {
        if module
            .blocks(switch)
            .iter()
            .any(|&block| falls_through(module, block))
        {
            rebuild(module, switch);
        }
    }
    Ok(())
}

fn falls_through(module: &Module, block: BlockId) -> bool {
    let last = module.last_inst(block);
    last.is_some_and(|last| matches!(module.op(last), Op::Fallthrough(_)))
}

#[derive(Clone)]
struct Arm {
    case: Case,
    block: BlockId,
}

fn rebuild(module: &mut Module, old: InstId) {
    construct_values_to_vars(module, old);
    let selector = module.operand(old, 0);
    let new = Builder::replacing(module, old).effect(Op::Switch, &[selector]);
    let arms = module.cases(old).iter().cloned().zip(module.blocks(old));
    let arms: Vec<Arm> = arms.map(|(case, &block)| Arm { case, block }).collect();
    let runs = arms.split_inclusive(|arm| !falls_through(module, arm.block));
    let runs: Vec<&[Arm]> = runs.collect();

    for run in runs {
        let merged = Case {
            values: run
                .iter()
                .flat_map(|arm| &arm.case.values)
                .copied()
                .collect(),
            is_default: run.iter().any(|arm| arm.case.is_default),
        };
        let block = module.add_case(new, merged);
        merge(&mut Builder::at_end(module, block), block, selector, run);
    }
    for jump in module.jumps(old) {
        module.set_op(jump, Op::Exit(new));
    }
    module.destroy(old);
}

/// Fills the merged case. Each arm but the last runs if it or an earlier one was chosen.
fn merge(b: &mut Builder<'_>, merged: BlockId, selector: ValueId, run: &[Arm]) {
    let mut has_entered = None;
    for (index, arm) in run.iter().enumerate() {
        let later = &run[index + 1..];
        let mut destination = merged;
        if !later.is_empty() {
            let entered = if arm.case.is_default {
                let values = later.iter().flat_map(|arm| &arm.case.values);
                let is_later = equals_any(b, selector, None, values);
                b.not(is_later)
            } else {
                equals_any(b, selector, has_entered, &arm.case.values)
            };
            has_entered = Some(entered);
            let branch = b.branch(entered);
            b.inside(branch.if_false).exit(branch.inst, &[]);
            if let Some(fallthrough) = b.module.last_inst(arm.block) {
                b.module.set_op(fallthrough, Op::Exit(branch.inst));
            }
            destination = branch.if_true;
        }
        if let Some(first) = b.module.first_inst(arm.block) {
            b.module.move_tail(first, destination);
        }
    }
}

fn equals_any<'a>(
    b: &mut Builder<'_>,
    selector: ValueId,
    mut so_far: Option<ValueId>,
    values: impl IntoIterator<Item = &'a u64>,
) -> ValueId {
    for &bits in values {
        let value = b.module.splat_bits(b.ty(selector), bits);
        let is_equal = b.eq(selector, value);
        so_far = Some(so_far.map_or(is_equal, |earlier| b.or(earlier, is_equal)));
    }
    so_far.unwrap_or_else(|| b.value(false))
}
