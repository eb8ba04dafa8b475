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
mod error;
mod passes;
mod runner;
pub mod shader_io;
pub mod text;
mod uniformity;

pub use error::Error;
pub use passes::cleanup::*;
pub use passes::constants::*;
pub use passes::control_flow::*;
pub use passes::ops::*;
pub use passes::resources::*;
pub use passes::support::*;
pub use passes::variables::*;
pub use runner::{Event, Runner, Validation};
pub use uniformity::Uniformity;
