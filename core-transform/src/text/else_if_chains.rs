//! Prints a long else-if chain as a chain again.
//!
//! A reader flattens such a chain into a switch that runs once, with an `if` for each arm that leaves
//! the switch, so that its length is no nesting in the IR.

use std::ops::RangeInclusive;

use orchil_core_ir::{InstId, Op};

use super::statement::{Printed, Task, Tasks, branch_head, open};
use super::{Code, Syntax};

/// Compilers parse each `else if` by recursion, so a longer chain stays flat.
const ARMS: RangeInclusive<usize> = 32..=1024;

/// The first arm of a switch that can be printed as a chain.
pub(super) fn first_arm(code: &Code<'_>, switch: InstId) -> Option<InstId> {
    let module = code.module;
    let &[block] = module.blocks(switch) else {
        return None;
    };
    let runs_once =
        module.cases(switch)[0].is_default && module.def(module.operand(switch, 0)).is_none();
    let end = module.terminator(block)?;
    if !runs_once || !code.grammar().long_else_if_chains || module.op(end) == Op::Unreachable {
        return None;
    }
    let first = code.first_statement(block);
    let statements = std::iter::successors(first, |&it| code.next_statement(it));
    let arms: Vec<InstId> = statements.take_while(|&it| is_arm(code, it)).collect();

    // A chain has no `break`, so nothing but the end of an arm or of the last `else` may leave.
    let ends = arms
        .iter()
        .filter_map(|&arm| module.terminator(module.blocks(arm)[0]));
    let exits = ends
        .chain([end])
        .filter(|&it| module.op(it) == Op::Exit(switch));
    first.filter(|_| ARMS.contains(&arms.len()) && exits.count() == module.jumps(switch).len())
}

/// Whether a statement is an `if` without `else` whose first side never goes on to what follows.
fn is_arm(code: &Code<'_>, inst: InstId) -> bool {
    let module = code.module;
    module.op(inst) == Op::If
        && (code.first_statement(module.blocks(inst)[1]))
            .is_some_and(|only| module.jumps(inst)[..] == [only])
}

/// Prints the head of an arm, and queues its block and the rest of the chain.
pub(super) fn arm<'m, S: Syntax<'m>>(
    s: &mut S,
    switch: InstId,
    arm: InstId,
    tasks: &mut Tasks,
) -> Printed<'m, S> {
    branch_head(s, arm, true)?;
    let code = s.code();
    let next = code.next_statement(arm);
    open(
        code,
        code.module.blocks(arm)[0],
        Task::Chain { switch, next },
        tasks,
    );
    Ok(())
}

/// Closes an arm, and goes on with the next arm or the last `else`.
pub(super) fn rest<'m, S: Syntax<'m>>(
    s: &mut S,
    switch: InstId,
    next: Option<InstId>,
    tasks: &mut Tasks,
) -> Printed<'m, S> {
    let code = s.code().close();
    match next.filter(|&it| code.module.op(it) != Op::Exit(switch)) {
        None => _ = code.push("\n"),
        Some(next) if is_arm(code, next) => {
            code.push(" else ");
            return arm(s, switch, next, tasks);
        }
        Some(_) => {
            code.push(" else").open();
            tasks.extend([Task::Chain { switch, next: None }, Task::Statements(next)]);
        }
    }
    Ok(())
}

/// Whether a switch that is still open is being printed as a chain.
pub(super) fn is_open(tasks: &Tasks, target: InstId) -> bool {
    (tasks.iter()).any(|task| matches!(*task, Task::Chain { switch, .. } if switch == target))
}
