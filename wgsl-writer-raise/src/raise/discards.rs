//! Lets a discarded fragment run on, as WGSL's `discard` does, where nothing can tell.
//!
//! ```text
//! if %c { kill } else { exit }      =>      if %c { demote  exit } else { exit }
//! ```
//!
//! A return would make the control flow after it non-uniform. It is needed only if the invocation
//! might otherwise stay in a loop for ever, or take part in a subgroup operation.

use orchil_core_ir::{Module, Opcode};
use orchil_core_transform::{Error, demote_in_branches};

use crate::features::SUBGROUP_OPS;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Loop) && !module.has_any(SUBGROUP_OPS) {
        demote_in_branches(module);
    }
    Ok(())
}
