//! Keeps one entry point and what it reaches.
//!
//! ```text
//! %colour = var                       %colour = var
//! %depth = var                   =>   %paint = @fragment func() { … %colour … }
//! %paint = @fragment func() { … %colour … }
//! %shadow = @fragment func() { … %depth … }
//! ```

use orchil_core_ir::{FunctionId, Module};

use crate::Error;
use crate::passes::cleanup::remove_unreached_functions;

/// Removes the other entry points, and the functions and variables that only they use.
/// A variable that nothing used stays, as part of the declared interface.
pub fn single_entry_point(module: &mut Module, kept: FunctionId) -> Result<(), Error> {
    if module.functions().all(|function| function == kept) {
        return Ok(());
    }
    let used: Vec<_> = module
        .module_vars()
        .filter(|&var| module.is_used(var))
        .collect();
    let others: Vec<_> = module.entry_points().filter(|&id| id != kept).collect();
    for function in others {
        module.destroy_function(function);
    }
    remove_unreached_functions(module);
    for var in used {
        if let Some(inst) = module.def(var).filter(|_| !module.is_used(var)) {
            module.destroy(inst);
        }
    }
    Ok(())
}
