//! Leaves only the jumps that C and SPIR-V have: to the end of the innermost `if`, `break` out of
//! the innermost loop or switch, and `continue` of the innermost loop.
//!
//! ```text
//! loop $outer {                    loop $outer {
//!   loop $inner {                    %leave:ptr<function, bool> = var false
//!     exit $outer            =>      loop $inner {
//!   }                                  store %leave, true
//! }                                    exit $inner
//!                                    }
//!                                    if (load %leave) { exit $outer }
//!                                  }
//! ```
//!
//! An `if` that is left from deeper within is first wrapped in a loop that runs once.

use orchil_core_ir::{Builder, InstId, Module, Op, Opcode, Position, ValueId};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::passes::variables::construct_values_to_vars;

/// What a target's jumps cannot do, beyond the limits of C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExitRules {
    /// A `continue` may not stand inside a switch.
    pub no_continue_in_switch: bool,
}

/// Rewrites jumps that leave several constructs at once.
pub fn legalize_exits(module: &mut Module, rules: ExitRules) -> Result<(), Error> {
    let is_far = |module: &Module, jump| module.op(jump).target() != module.enclosing(jump);
    let mut far = module.find_codes(&[Opcode::Exit, Opcode::Continue]);
    far.retain(|&jump| is_far(module, jump));

    for &jump in &far {
        if let Op::Exit(target) = module.op(jump)
            && module.op(target) == Op::If
        {
            wrap_in_loop(module, target);
        }
    }

    // Wrapping moves only `if`s, so it adds no jump that crosses several constructs.
    let mut flags = FxHashMap::default();
    far.reverse();
    while let Some(jump) = far.pop() {
        if let Some(obstacle) = obstacle(module, jump, rules) {
            far.extend(hop(module, jump, obstacle, &mut flags));
            Error::check_growth(module)?;
        }
    }
    Ok(())
}

/// Puts an `if` in a loop that runs once, and makes its far exits break out of that loop.
fn wrap_in_loop(module: &mut Module, branch: InstId) {
    construct_values_to_vars(module, branch);
    let mut b = Builder::before(module, branch);
    let once = b.repeat(&[]);
    let stop = b.value(true);
    b.inside(once.continuing)
        .effect(Op::BreakIf(once.inst), &[stop]);
    b.inside(once.body).effect(Op::Continue(once.inst), &[]);
    module.place(branch, Position::Start(once.body));
    for jump in module.jumps(branch) {
        if module.enclosing(jump) != Some(branch) {
            module.set_op(jump, Op::Exit(once.inst));
        }
    }
}

/// The innermost construct that would capture the jump before it reaches its target.
fn obstacle(module: &Module, jump: InstId, rules: ExitRules) -> Option<InstId> {
    let op = module.op(jump);
    let switches_capture = matches!(op, Op::Exit(_)) || rules.no_continue_in_switch;
    let crossed = || {
        module
            .constructs_around(jump)
            .take_while(move |&construct| Some(construct) != op.target())
    };
    let captures = |construct| match module.op(construct) {
        Op::Switch => switches_capture,
        other => other == Op::Loop,
    };
    // Once any construct captures it, the jump has to break out of each one in turn.
    crossed()
        .any(captures)
        .then(|| crossed().find(|&construct| module.op(construct) != Op::If))?
}

/// Makes the jump set a flag and leave `obstacle`. The first jump of its kind also gets the test
/// of that flag, and the new jump inside that test is returned.
fn hop(
    module: &mut Module,
    jump: InstId,
    obstacle: InstId,
    flags: &mut FxHashMap<(InstId, Op), ValueId>,
) -> Option<InstId> {
    let op = module.op(jump);
    let mut onward = None;
    let flag = *flags.entry((obstacle, op)).or_insert_with(|| {
        for construct in op.target().into_iter().chain([obstacle]) {
            construct_values_to_vars(module, construct);
        }
        let mut b = Builder::before(module, obstacle);
        let unset = b.value(false);
        let flag = b.var(b.ty(unset), Some(unset));
        let is_exit = matches!(op, Op::Exit(_));
        b.named(
            if is_exit {
                "should_break"
            } else {
                "should_continue"
            },
            flag,
        );

        let mut b = Builder::after(module, obstacle);
        let is_set = b.load(flag);
        b.when(is_set, |b| onward = Some(b.effect(op, &[])));
        flag
    });
    Builder::before(module, jump).store(flag, true);
    module.set_op(jump, Op::Exit(obstacle));
    onward
}
