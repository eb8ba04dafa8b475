//! The switch with one case, which optimisers and some front ends leave in place of early returns.
//!
//! Where the function returns right after it, each exit becomes that return again. Otherwise it is
//! usually the body of an inlined function, and its early exits become `else` branches:
//!
//! ```text
//! %r = switch $s 0u {                   %r = if $if %c {
//!   if $if %c { exit $s %a }      =>      exit $if %a
//!   …                                   } else {
//!   exit $s %b                            …
//! }                                       exit $if %b
//!                                       }
//! ```

use orchil_core_ir::{BlockId, Builder, InstId, Module, Op, Position, ValueId};
use smallvec::SmallVec;

use super::branches;

/// A switch with more exits than this is a long `else if` chain that a reader has flattened, and
/// is printed as that chain.
const MAX_RETURNS: usize = 40;
/// More early exits than this read better in a row than nested.
const MAX_GUARDS: usize = 4;
/// This rewrite only improves readability, so it never nests code deeper than this.
const MAX_DEPTH: usize = 24;

type Values = SmallVec<[ValueId; 8]>;

pub(super) fn simplify(module: &mut Module, switch: InstId) {
    let (&[case], &[_selector]) = (module.blocks(switch), module.operands(switch)) else {
        return;
    };
    if module.jumps(switch).len() > MAX_RETURNS {
        return;
    }
    if let Some(ret) = module
        .next_inst(switch)
        .filter(|&it| module.op(it) == Op::Return)
    {
        return_early(module, switch, ret);
        inline(module, switch, case);
    } else if let Some(guards) = guards(module, switch, case) {
        for &guard in guards.iter().rev() {
            nest_rest(module, switch, case, guard);
        }
        if let Some(exit) = module.last_inst(case) {
            forward_results(module, switch, exit);
        }
        inline(module, switch, case);
        for guard in guards.into_iter().rev() {
            branches::simplify(module, guard);
        }
    }
}

/// Turns each exit into a copy of the return that follows the switch.
fn return_early(module: &mut Module, switch: InstId, ret: InstId) {
    let returned = module.operands_vec(ret);
    let position = |value| module.results(switch).iter().position(|it| it == value);
    let result = returned.first().and_then(position);
    for exit in module.jumps(switch) {
        let value = result.map(|index| module.operand(exit, index));
        Builder::before(module, exit).ret(value.or(returned.first().copied()));
        module.destroy(exit);
    }
    module.destroy(ret);
}

/// Replaces the switch by the instructions of its case.
fn inline(module: &mut Module, switch: InstId, case: BlockId) {
    if let Some(first) = module.first_inst(case) {
        module.move_run(first, None, Position::Before(switch));
    }
    module.destroy(switch);
}

/// Replaces the results of a construct by what its only exit gives, and removes that exit.
fn forward_results(module: &mut Module, construct: InstId, exit: InstId) {
    for (index, result) in Values::from_slice(module.results(construct))
        .into_iter()
        .enumerate()
    {
        module.replace_all_uses(result, module.operand(exit, index));
    }
    module.retain_results(construct, |_| false);
    module.destroy(exit);
}

/// The `if`s of the case that end one side with an exit from the switch, in order, if the switch
/// has no other exit than those and the last, and each `if` goes on in only one place.
fn guards(
    module: &Module,
    switch: InstId,
    case: BlockId,
) -> Option<SmallVec<[InstId; MAX_GUARDS]>> {
    let exits = module.jumps(switch);
    let mut guards = SmallVec::<[InstId; MAX_GUARDS]>::new();
    for &exit in exits
        .iter()
        .filter(|&&exit| module.parent(exit) != Some(case))
    {
        let guard = module.enclosing(exit)?;
        let goes_on_once =
            matches!(module.jumps(guard)[..], [only] if module.enclosing(only) == Some(guard));
        if module.op(guard) != Op::If
            || module.parent(guard) != Some(case)
            || !goes_on_once
            || guards.len() == MAX_GUARDS
        {
            return None;
        }
        guards.push(guard);
    }
    let room = MAX_DEPTH.checked_sub(module.constructs_around(switch).count() + guards.len());
    let fits = guards.len() < 2 || room.is_some_and(|room| nests_within(module, case, room));
    let in_order = module.insts(case).filter(|inst| guards.contains(inst));
    (fits && !exits.is_empty()).then(|| in_order.collect())
}

fn nests_within(module: &Module, block: BlockId, room: usize) -> bool {
    let mut inner = module.insts(block).flat_map(|inst| module.blocks(inst));
    inner.all(|&inner| room > 0 && nests_within(module, inner, room - 1))
}

/// Moves the rest of the case into the side of a guard that goes on, so that the guard gives the
/// results of the switch.
fn nest_rest(module: &mut Module, switch: InstId, case: BlockId, guard: InstId) {
    let goes_on = module.jumps(guard)[0];
    let (Some(side), Some(rest)) = (module.parent(goes_on), module.next_inst(guard)) else {
        return;
    };
    forward_results(module, guard, goes_on);
    module.move_tail(rest, side);
    let mut results = Values::new();
    for old in Values::from_slice(module.results(switch)) {
        let new = module.add_result(guard, module.ty(old));
        module.copy_name(old, new);
        results.push(new);
    }
    for exit in module.jumps(switch) {
        if module.enclosing(exit) == Some(guard) {
            module.set_op(exit, Op::Exit(guard));
        }
    }
    Builder::at_end(module, case).effect(Op::Exit(switch), &results);
}
