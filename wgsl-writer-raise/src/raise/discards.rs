//! Lets a discarded fragment run on, as WGSL's `discard` does, where nothing can tell.
//!
//! ```text
//! if %c { kill } else { exit }      =>      if %c { demote  exit } else { exit }
//! ```
//!
//! A return would make the control flow after it non-uniform. It is needed only if the invocation
//! might otherwise stay in a loop for ever, or take part in a subgroup operation.

use orchil_core_ir::{Builder, Module, Op, Opcode};
use orchil_core_transform::Error;

use crate::features::SUBGROUP_OPS;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if module.has(Opcode::Loop) || module.has_any(SUBGROUP_OPS) {
        return Ok(());
    }
    for kill in module.find_codes(&[Opcode::Kill]) {
        let Some(outer) = module.enclosing(kill) else {
            continue;
        };
        let results = module.results(outer).to_vec().into_iter();
        let zeros: Vec<_> = results.map(|it| module.zero(module.ty(it))).collect();
        let mut b = Builder::replacing(module, kill);
        b.effect(Op::Demote, &[]);
        b.exit(outer, &zeros);
        module.destroy(kill);
    }
    Ok(())
}
