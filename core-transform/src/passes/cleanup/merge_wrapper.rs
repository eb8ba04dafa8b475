//! Moves the code of the original entry point back into the wrapper that calls it, which reads better.
//!
//! ```text
//! %main_inner = func(%uv:f32) { a; ret }
//! %main = @fragment func() {               =>    %main = @fragment func() {
//!   call %main_inner, %1                           %uv = %1; a; ret
//!   ret                                          }
//! }
//! ```

use orchil_core_ir::{FunctionId, InstId, Module, Op, Opcode, Position, TypeId};

/// Replaces the one call in `wrapper` with the callee's code, unless an early return in that would
/// skip what follows the call.
pub fn merge_wrapper(module: &mut Module, wrapper: FunctionId) {
    let Some((call, inner)) = wrapped_call(module, wrapper) else {
        return;
    };
    let is_last = [wrapper, inner].map(|it| module[it].return_type) == [TypeId::VOID; 2]
        && module
            .next_inst(call)
            .is_some_and(|next| module.op(next) == Op::Return);
    if module.calls(inner).len() == 1 && (is_last || returns_only_at_end(module, inner)) {
        merge(module, call, inner);
    }
}

/// The call and its callee, if a function is straight-line code around one call.
fn wrapped_call(module: &Module, wrapper: FunctionId) -> Option<(InstId, FunctionId)> {
    let mut found = None;
    for inst in module.insts(module[wrapper].body()) {
        match module.op(inst) {
            Op::Call(callee) if found.is_none() => found = Some((inst, callee)),
            op if op.is_construct() || matches!(op, Op::Call(_)) => return None,
            _ => {}
        }
    }
    found
}

/// Whether a function has one `ret`, as its last instruction.
pub fn returns_only_at_end(module: &Module, function: FunctionId) -> bool {
    let is_inside = |inst| module.function_of(inst) == Some(function);
    let last = module.last_inst(module[function].body());
    let is_early = |ret| Some(ret) != last && is_inside(ret);
    last.is_some_and(|last| module.op(last) == Op::Return)
        && module.find_where(&[Opcode::Return], is_early).is_empty()
}

fn merge(module: &mut Module, call: InstId, inner: FunctionId) {
    let body = module[inner].body();
    let Some(last) = module
        .last_inst(body)
        .filter(|&last| module.op(last) == Op::Return)
    else {
        return;
    };
    for index in 0..module.params(inner).len() {
        let (param, argument) = (module.params(inner)[index], module.operand(call, index));
        if module.name(argument).is_none() {
            module.copy_name(param, argument);
        }
        module.replace_all_uses(param, argument);
    }
    let first = module.first_inst(body).unwrap_or(last);
    module.move_run(first, Some(last), Position::Before(call));
    match module.operands(last).first() {
        Some(&result) => module.replace_inst(call, result),
        None => module.destroy(call),
    }
    module.destroy_function(inner);
}
