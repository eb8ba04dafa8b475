//! Passes that declare and initialize variables, and that limit what pointers to them do.

mod declare_variables;
mod initialize_workgroup;
mod pass_by_value;
mod specialize_pointers;
mod split_struct_variable;
mod values_to_vars;
mod zero_in_loops;

pub use declare_variables::{Zeroing, declare_variables, declare_variables_with};
pub use initialize_workgroup::initialize_workgroup;
pub use pass_by_value::pass_by_value;
pub use specialize_pointers::specialize_pointers;
pub use split_struct_variable::split_struct_variable;
pub(crate) use values_to_vars::construct_values_to_vars;
pub use values_to_vars::values_to_vars;
pub use zero_in_loops::zero_in_loops;
