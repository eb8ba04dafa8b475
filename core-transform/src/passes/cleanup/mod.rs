//! Passes that remove what a shader does not need and shorten the rest.

mod dead_code;
mod fold_transposes;
mod merge_wrapper;
mod name_entry_point;
mod simplify;
mod single_entry_point;

pub use dead_code::dead_code;
pub(crate) use dead_code::{is_initialized_output, remove_unreached_functions};
pub use fold_transposes::fold_transposes;
pub use merge_wrapper::{merge_wrapper, returns_only_at_end};
pub use name_entry_point::{EntryNames, name_entry_point};
pub use simplify::simplify;
pub use single_entry_point::single_entry_point;
