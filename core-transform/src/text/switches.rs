//! `switch` and its cases.

use orchil_core_ir::{InstId, Scalar};

use super::statement::{Printed, Task, Tasks, open};
use super::{Syntax, else_if_chains};

/// Prints the head of a switch, and queues its cases.
pub(super) fn switch<'m, S: Syntax<'m>>(
    s: &mut S,
    switch: InstId,
    tasks: &mut Tasks,
) -> Printed<'m, S> {
    let selector = s.code().line().module.operand(switch, 0);
    if let Some(first) = else_if_chains::first_arm(s.code(), switch) {
        return else_if_chains::arm(s, switch, first, tasks);
    }
    let [left, right] = s.code().grammar().condition_brackets();
    s.construct_attributes(switch);
    s.code().push("switch ").push(left);
    s.value(selector)?;
    s.code().push(right).open();
    tasks.extend([Task::Close, Task::Cases { switch, index: 0 }]);
    Ok(())
}

/// Prints the labels of one case, and queues its block and the next case.
pub(super) fn case<'m, S: Syntax<'m>>(
    s: &mut S,
    switch: InstId,
    index: usize,
    tasks: &mut Tasks,
) -> Printed<'m, S> {
    let module = s.code().module;
    let Some(case) = module.cases(switch).get(index) else {
        return Ok(());
    };
    let selector = module.ty(module.operand(switch, 0));
    let scalar = selector.as_scalar().unwrap_or(Scalar::U32);
    let is_list = s.code().grammar().case_lists;

    // `None` is the default.
    let values = case.values.iter().copied().map(Some);
    let labels = values.chain(case.is_default.then_some(None));
    s.code().line();
    for (position, label) in labels.enumerate() {
        match position {
            0 => {}
            _ if is_list => _ = s.code().push(", "),
            _ => _ = s.code().push(":\n").line(),
        }
        if label.is_some() && (position == 0 || !is_list) {
            s.code().push("case ");
        }
        match label {
            Some(bits) => s.case_value(scalar, bits)?,
            None => _ = s.code().push("default"),
        }
    }
    if case.is_default || !case.values.is_empty() {
        s.code().push(":");
    }
    tasks.push(Task::Cases {
        switch,
        index: index + 1,
    });
    open(s.code(), module.blocks(switch)[index], Task::Close, tasks);
    Ok(())
}
