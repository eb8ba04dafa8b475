//! Passes that compute values at translation time.

mod fold_constants;
mod hoist_constant_tables;
mod sink_module_code;
pub mod specialize;

pub use fold_constants::fold_constants;
pub use hoist_constant_tables::{hoist_constant_tables, is_constant_table};
pub use sink_module_code::sink_module_code;
