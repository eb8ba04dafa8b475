//! Lets a discarded fragment run on after the `if` that discards it.
//!
//! ```text
//! if $if1 %is_clear { kill }    =>    if $if1 %is_clear { demote; exit $if1 }
//! ```

use orchil_core_ir::{Builder, InstId, Module, Op, Opcode};

/// Replaces each `kill` that ends a branch of an `if` which other fragments come out of. The caller
/// must know that running on is harmless, which rules out loops at least.
pub fn demote_in_branches(module: &mut Module) {
    for kill in module.find_codes(&[Opcode::Kill]) {
        if let Some(branch) = branch_that_goes_on(module, kill) {
            let b = &mut Builder::before(module, kill);
            b.effect(Op::Demote, &[]);
            b.exit(branch, &[]);
            module.destroy(kill);
        }
    }
}

/// The `if` around a `kill`, if it has no results and other fragments come out of it.
fn branch_that_goes_on(module: &Module, kill: InstId) -> Option<InstId> {
    module.enclosing(kill).filter(|&branch| {
        module.op(branch) == Op::If
            && module.results(branch).is_empty()
            && !module.jumps(branch).is_empty()
    })
}
