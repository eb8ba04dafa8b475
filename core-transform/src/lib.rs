//! Orchil's pass runner, its shader IO driver, and the passes that backends share.
//!
//! A pass is a function from a `&mut Module` and its options to a `Result`. It may assume that the
//! module is valid, and leaves it valid.
//!
//! ```
//! use orchil_core_ir::Module;
//! use orchil_core_transform::{Error, Runner, Validation};
//!
//! fn drop_helpers(module: &mut Module) -> Result<(), Error> {
//!     let helpers: Vec<_> = module.functions().filter(|&f| module[f].stage().is_none()).collect();
//!     helpers.into_iter().for_each(|helper| module.destroy_function(helper));
//!     Ok(())
//! }
//!
//! let mut runner = Runner::new().with_validation(Validation::EveryPass);
//! runner.run(&mut Module::new(), "drop_helpers", drop_helpers)?;
//! # Ok::<(), Error>(())
//! ```

pub mod bindings;
mod buffer_address;
mod dead_code;
mod declare_variables;
mod error;
mod fold_constants;
mod initialize_workgroup;
mod legalize_exits;
mod loop_variables;
mod parts;
mod pass_by_value;
mod polyfill;
mod propagate_kill;
mod remove_fallthrough;
mod runner;
pub mod shader_io;
mod simplify;
mod single_entry_point;
pub mod specialize;
mod specialize_pointers;
mod split_buffer_accesses;
mod split_samplers;
mod subgroup_polyfill;
pub mod text;
mod values_to_vars;

pub use buffer_address::{BufferAddress, ScaledIndex};
pub use dead_code::dead_code;
pub use declare_variables::declare_variables;
pub use error::Error;
pub use fold_constants::fold_constants;
pub use initialize_workgroup::initialize_workgroup;
pub use legalize_exits::{ExitRules, legalize_exits};
pub use parts::{part_of, shorten_access};
pub use pass_by_value::pass_by_value;
pub use polyfill::{Polyfills, polyfill};
pub use propagate_kill::{propagate_kill, return_through_callers};
pub use remove_fallthrough::remove_fallthrough;
pub use runner::{Event, Runner, Validation};
pub use simplify::simplify;
pub use single_entry_point::single_entry_point;
pub use specialize_pointers::specialize_pointers;
pub use split_buffer_accesses::split_buffer_accesses;
pub use split_samplers::{ComparisonType, split_samplers};
pub use subgroup_polyfill::{LaneBuiltins, lanes_below, subgroup_polyfill};
pub use values_to_vars::values_to_vars;
