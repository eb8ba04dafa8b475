//! Says whether a module of Orchil's IR is well formed, and where it is not.
//!
//! [`validate`] walks the module once. Passes and printers may assume all that it checks: the
//! types of operands and results, scopes, terminators and jumps, calls, variables and their
//! layouts, bindings, execution modes, and each entry point's inputs and outputs.
//!
//! ```
//! use orchil_validator::{Fault, validate};
//!
//! let text = "version 1
//!     %half = func(%x:f32):f32 {
//!       $B1: {
//!         ret 1u
//!       }
//!     }";
//! let error = validate(&orchil_core_ir::parse(text, &[])?).unwrap_err();
//!
//! assert_eq!(error.fault(), &Fault::ReturnValue);
//! assert!(error.to_string().contains("ret 1u"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A backend may give a module a form that core IR lacks, such as resources as parameters. It says
//! so with an execution mode of its dialect, which names each rule that it lifts among the
//! [`Permissions`](orchil_core_ir::Permissions). All other rules still hold.

mod builtins;
mod calls;
mod control;
mod error;
mod fault;
mod interface;
mod locations;
mod modes;
mod retyped;
mod scopes;
mod stages;
mod types;
mod use_lists;
mod variables;
mod walk;

use orchil_core_ir::{Module, TypeId};

pub use error::{Error, Site};
pub use fault::Fault;

/// Checks a module, and reports the first fault.
pub fn validate(module: &Module) -> Result<(), Error> {
    check(module, true)
}

/// Checks a module that was valid until some of its types were replaced, everywhere, by `types`.
///
/// The verdict is that of [`validate`]. Valid code is only looked at where it has these types.
pub fn validate_retyped(module: &Module, types: &[TypeId]) -> Result<(), Error> {
    match retyped::is_valid(module, types) {
        true => Ok(()),
        false => validate(module),
    }
}

/// Like [`validate`], but every instruction takes the general path. Tests compare the two.
#[doc(hidden)]
pub fn validate_without_short_paths(module: &Module) -> Result<(), Error> {
    check(module, false)
}

fn check(module: &Module, short_paths: bool) -> Result<(), Error> {
    let checked = walk::check(module, short_paths).and_then(|findings| {
        calls::check(module, findings.stages)?;
        modes::check(module, &findings.extents)?;
        interface::check(module)
    });
    checked.map_err(|found| found.into_error(module))
}

/// Checks that every value's use-list is what a recount of all operands gives, and that no
/// instruction has been left outside every block.
///
/// No input can break this, only a pass, so it is for tests and debug builds.
pub fn validate_use_lists(module: &Module) -> Result<(), Error> {
    use_lists::check(module).map_err(|found| found.into_error(module))
}
