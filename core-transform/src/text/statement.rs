//! Statements and control flow.

use orchil_core_ir::{Blame, BlockId, BlockOwner, FunctionId, InstId, Name, Op, ValueId};
use smallvec::SmallVec;

use super::expression::{assignment, condition};
use super::loop_shape::{Test, is_counter};
use super::loops::{break_if, end_do_while, repeat};
use super::switches::{case, switch};
use super::{Code, Syntax, else_if_chains};

pub(super) type Printed<'m, S> = Result<(), <S as Syntax<'m>>::Error>;

/// What is left to print of the constructs that are open. Nesting lives here and not on the call
/// stack, where each level would cost an unoptimised build several kilobytes.
pub(super) enum Task {
    /// The statements of a block, from this one on.
    Statements(Option<InstId>),
    /// The end of an `if`'s first side, and its other side.
    Else { branch: InstId, block: BlockId },
    /// The end of the test that skips a continuing block the first time.
    EndGate(Name),
    /// The end of a `do` loop.
    EndDoWhile(Test),
    /// The `continuing` block of a loop, in a language that has them.
    Continuing(BlockId),
    /// The cases of a switch, from this one on.
    Cases { switch: InstId, index: usize },
    /// The end of an arm of a switch that is printed as an else-if chain, and what follows the arm.
    Chain {
        switch: InstId,
        next: Option<InstId>,
    },
    /// A closing brace on a line of its own.
    Close,
}

pub(super) type Tasks = SmallVec<[Task; 16]>;

pub(super) fn body<'m, S: Syntax<'m>>(s: &mut S, function: FunctionId) -> Printed<'m, S> {
    let mut tasks = Tasks::new();
    let block = s.code().module[function].body();
    s.code().locate_head(function);
    open(s.code(), block, Task::Close, &mut tasks);
    s.prologue(function)?;
    while let Some(task) = tasks.pop() {
        match task {
            Task::Statements(first) => statements(s, first, &mut tasks)?,
            Task::Else { branch, block } => other_side(s, branch, block, &mut tasks)?,
            Task::EndGate(gate) => {
                s.code().close().push("\n");
                s.code().line().push(&gate).push(" = true;\n");
            }
            Task::EndDoWhile(test) => end_do_while(s, test)?,
            Task::Continuing(block) => {
                let code = s.code().line().push("continuing");
                open(code, block, Task::Close, &mut tasks);
            }
            Task::Cases { switch, index } => case(s, switch, index, &mut tasks)?,
            Task::Chain { switch, next } => else_if_chains::rest(s, switch, next, &mut tasks)?,
            Task::Close => _ = s.code().close().push("\n"),
        }
    }
    Ok(())
}

/// Opens a brace, and queues a block's statements and then `end`.
pub(super) fn open(code: &mut Code<'_>, block: BlockId, end: Task, tasks: &mut Tasks) {
    tasks.push(end);
    tasks.push(Task::Statements(code.open().first_statement(block)));
}

/// Prints statements up to and including the head of a construct, and queues the rest.
fn statements<'m, S: Syntax<'m>>(
    s: &mut S,
    mut next: Option<InstId>,
    tasks: &mut Tasks,
) -> Printed<'m, S> {
    let module = s.code().module;
    while let Some(inst) = next {
        next = s.code().next_statement(inst);
        s.code().enter_statement(inst);
        match (module.op(inst), next) {
            (op, _) if op.is_construct() => {
                tasks.push(Task::Statements(next));
                let head = match op {
                    Op::Loop => repeat(s, inst, None, tasks),
                    Op::Switch => switch(s, inst, tasks),
                    _ => {
                        s.code().line();
                        branch(s, inst, tasks)
                    }
                };
                return head.at(module, inst);
            }
            (Op::Var, Some(looped)) if is_counter(s.code(), inst, looped) => {
                tasks.push(Task::Statements(s.code().next_statement(looped)));
                return repeat(s, looped, Some(inst), tasks).at(module, inst);
            }
            (Op::Exit(target), _) if else_if_chains::is_open(tasks, target) => {}
            (op, _) if op.target().is_some() => jump(s, inst).at(module, inst)?,
            _ if s.special_statement(inst).at(module, inst)? => {}
            (Op::Return | Op::Unreachable, _) => leave(s, inst).at(module, inst)?,
            _ => {
                s.code().line();
                simple(s, inst).at(module, inst)?;
                s.code().push(";\n");
            }
        }
    }
    Ok(())
}

/// A declaration, an assignment or an expression, without its semicolon.
pub(super) fn simple<'m, S: Syntax<'m>>(s: &mut S, inst: InstId) -> Printed<'m, S> {
    let module = s.code().module;
    let (op, operands) = (module.op(inst), module.operands(inst));
    let is_wanted = |&result: &ValueId| module.is_used(result) || !matches!(op, Op::Call(_));
    let Some(result) = module.result(inst).filter(is_wanted) else {
        return match op {
            Op::Store => assignment(s, inst),
            _ => s.computation(inst).map(drop),
        };
    };
    let pointee = module.pointer(result).filter(|_| op == Op::Var);
    let ty = pointee.map_or(module.ty(result), |pointer| pointer.pointee);
    match op {
        Op::Var | Op::Insert => s.variable_declarator(result, ty)?,
        _ => s.declarator(result, ty)?,
    }
    if operands.is_empty() && op == Op::Var {
        return Ok(());
    }
    s.code().push(" = ");
    match op {
        Op::Var | Op::Let => s.initializer(operands[0]),
        Op::Insert => {
            s.initializer(operands[0])?;
            s.code().push(";\n").line().name(result);
            s.indices(ty, &operands[2..])?;
            s.code().push(" = ");
            s.value(operands[1])
        }
        _ => s.computation(inst).map(drop),
    }
}

/// `ret`, or an `unreachable` that the backend has left to us.
fn leave<'m, S: Syntax<'m>>(s: &mut S, inst: InstId) -> Printed<'m, S> {
    let module = s.code().module;
    let owner = module.parent(inst).map(|block| module.owner(block));
    if let Some(&value) = module.operands(inst).first() {
        s.code().line().push("return ");
        s.value(value)?;
        s.code().push(";\n");
    } else if module.op(inst) == Op::Return && !matches!(owner, Some(BlockOwner::Function(_))) {
        s.code().line().push("return;\n");
    } else if module
        .enclosing(inst)
        .is_some_and(|outer| module.op(outer) == Op::Switch)
        && !s.code().grammar().case_lists
    {
        s.code().line().push("break;\n");
    }
    Ok(())
}

fn jump<'m, S: Syntax<'m>>(s: &mut S, inst: InstId) -> Printed<'m, S> {
    let code = s.code();
    let module = code.module;
    match module.op(inst) {
        Op::Exit(target) => {
            let needs_break = match module.op(target) {
                Op::If => false,
                Op::Switch if code.grammar().case_lists => module.enclosing(inst) != Some(target),
                _ => true,
            };
            if needs_break {
                code.line().push("break;\n");
            }
        }
        Op::Continue(target) if module.enclosing(inst) != Some(target) => {
            code.line().push("continue;\n");
        }
        Op::BreakIf(_) => break_if(s, inst)?,
        _ => {}
    }
    Ok(())
}

/// Whether a block of an `if` prints nothing from this statement on.
fn prints_nothing(code: &Code<'_>, statement: Option<InstId>, branch: InstId) -> bool {
    statement.is_none_or(|inst| code.module.op(inst) == Op::Exit(branch))
}

fn branch<'m, S: Syntax<'m>>(s: &mut S, branch: InstId, tasks: &mut Tasks) -> Printed<'m, S> {
    let code = s.code();
    let module = code.module;
    let (mut then, mut block) = (module.blocks(branch)[0], module.blocks(branch)[1]);
    let holds = !prints_nothing(code, code.first_statement(then), branch);
    if !holds {
        std::mem::swap(&mut then, &mut block);
    }
    branch_head(s, branch, holds)?;
    open(s.code(), then, Task::Else { branch, block }, tasks);
    Ok(())
}

/// `if` and its condition, which is negated unless it `holds`.
pub(super) fn branch_head<'m, S: Syntax<'m>>(
    s: &mut S,
    branch: InstId,
    holds: bool,
) -> Printed<'m, S> {
    s.construct_attributes(branch);
    let [left, right] = s.code().grammar().condition_brackets();
    let test = s.code().push("if ").push(left).module.operand(branch, 0);
    condition(s, test, holds)?;
    s.code().push(right);
    Ok(())
}

fn other_side<'m, S: Syntax<'m>>(
    s: &mut S,
    outer: InstId,
    block: BlockId,
    tasks: &mut Tasks,
) -> Printed<'m, S> {
    let code = s.code().close();
    let first = code.first_statement(block);
    let is_lone_if = |&inner: &InstId| {
        code.module.op(inner) == Op::If && prints_nothing(code, code.next_statement(inner), outer)
    };
    if prints_nothing(code, first, outer) {
        code.push("\n");
    } else if let Some(inner) = first.filter(is_lone_if) {
        code.push(" else ").locate_line(inner);
        return branch(s, inner, tasks);
    } else {
        open(code.push(" else"), block, Task::Close, tasks);
    }
    Ok(())
}
