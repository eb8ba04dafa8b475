//! Loops, in the shape that [`LoopShape`] has found.

use orchil_core_ir::{InstId, Op};

use super::Syntax;
use super::expression::{assignment, condition};
use super::loop_shape::{LoopShape, Step, Test};
use super::statement::{Printed, Task, Tasks, simple};

/// Prints the head of a loop, and queues the rest. `counter` is declared in the head of a `for`.
pub(super) fn repeat<'m, S: Syntax<'m>>(
    s: &mut S,
    inst: InstId,
    counter: Option<InstId>,
    tasks: &mut Tasks,
) -> Printed<'m, S> {
    let code = s.code();
    let shape = LoopShape::of(code, inst);
    let continuing_block = code.module.blocks(inst)[1];
    let continuing = code.first_statement(continuing_block);
    let gate = matches!(shape.step, Step::Gated).then(|| code.names.claim_local("has_looped"));
    if let Some(gate) = &gate {
        code.line().push("bool ").push(gate).push(" = false;\n");
    }

    code.line();
    s.construct_attributes(inst);
    match shape.step {
        Step::Test(_) => _ = s.code().push("do"),
        Step::Clause => for_head(s, shape.test, counter, continuing)?,
        _ if shape.test.is_none() && s.code().grammar().continuing_blocks => {
            s.code().push("loop");
        }
        _ => while_head(s, shape.test)?,
    }
    s.code().open();
    match shape.step {
        Step::Test(test) => tasks.push(Task::EndDoWhile(test)),
        Step::Tail => tasks.extend([Task::Close, Task::Statements(continuing)]),
        Step::Block => tasks.extend([Task::Close, Task::Continuing(continuing_block)]),
        _ => tasks.push(Task::Close),
    }
    tasks.push(Task::Statements(shape.first));
    if let Some(gate) = gate {
        let code = s.code();
        let [left, right] = code.grammar().condition_brackets();
        code.line().push("if ").push(left).push(&gate);
        code.push(right).open();
        tasks.extend([Task::EndGate(gate), Task::Statements(continuing)]);
    }
    Ok(())
}

fn test_or_true<'m, S: Syntax<'m>>(s: &mut S, test: Option<Test>) -> Printed<'m, S> {
    match test {
        Some(test) => condition(s, test.value, test.holds)?,
        None => _ = s.code().push("true"),
    }
    Ok(())
}

fn while_head<'m, S: Syntax<'m>>(s: &mut S, test: Option<Test>) -> Printed<'m, S> {
    let [left, right] = s.code().grammar().condition_brackets();
    s.code().push("while ").push(left);
    test_or_true(s, test)?;
    s.code().push(right);
    Ok(())
}

fn for_head<'m, S: Syntax<'m>>(
    s: &mut S,
    test: Option<Test>,
    counter: Option<InstId>,
    mut step: Option<InstId>,
) -> Printed<'m, S> {
    let module = s.code().push("for (").module;
    counter.map_or(Ok(()), |var| simple(s, var))?;
    s.code().push("; ");
    test_or_true(s, test)?;
    let mut separator = "; ";
    while let Some(store) = step.filter(|&inst| module.op(inst) == Op::Store) {
        s.code().push(std::mem::replace(&mut separator, ", "));
        assignment(s, store)?;
        step = s.code().next_statement(store);
    }
    s.code().push(")");
    Ok(())
}

/// Prints `} while (test);`.
pub(super) fn end_do_while<'m, S: Syntax<'m>>(s: &mut S, test: Test) -> Printed<'m, S> {
    let [left, right] = s.code().grammar().condition_brackets();
    s.code().close().push(" while ").push(left);
    if let Some(inst) = s.code().inlined(test.value) {
        s.code().locate_line(inst);
    }
    match s.code().module.constant_bits(test.value) {
        Some(stops) => _ = s.code().push(if stops == 0 { "true" } else { "false" }),
        None => condition(s, test.value, test.holds)?,
    }
    s.code().push(right).push(";\n");
    Ok(())
}

/// Prints the test at the end of a continuing block.
pub(super) fn break_if<'m, S: Syntax<'m>>(s: &mut S, inst: InstId) -> Printed<'m, S> {
    let code = s.code().line();
    let stops = code.module.operand(inst, 0);
    if code.grammar().continuing_blocks {
        code.push("break if ");
        s.value(stops)?;
        s.code().push(";\n");
        return Ok(());
    }
    let [left, right] = code.grammar().condition_brackets();
    code.push("if ").push(left);
    s.value(stops)?;
    let code = s.code().push(right).open();
    code.line().push("break;\n").close().push("\n");
    Ok(())
}
