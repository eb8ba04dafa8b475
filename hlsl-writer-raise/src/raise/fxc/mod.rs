//! The passes for FXC, which compiles shader models 5.0 and 5.1. Each names the error that it avoids.

mod copies;
pub(super) mod divergent_barriers;
pub(super) mod dynamic_writes;
pub(super) mod gradient_loops;
pub(super) mod indexed_inputs;
pub(super) mod shared_stores;
pub(super) mod swapped_signs;
mod varying;
pub(super) mod warnings;
