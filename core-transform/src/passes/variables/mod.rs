//! Passes that declare and initialize variables, and that limit what pointers to them do.

mod declare_variables;
mod initialize_workgroup;
mod pass_by_value;
mod specialize_pointers;
mod values_to_vars;

pub use declare_variables::declare_variables;
pub use initialize_workgroup::initialize_workgroup;
pub use pass_by_value::pass_by_value;
pub use specialize_pointers::specialize_pointers;
pub(crate) use values_to_vars::construct_values_to_vars;
pub use values_to_vars::values_to_vars;
