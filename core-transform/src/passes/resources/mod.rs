//! Passes that reshape buffers, images and samplers, and the code that uses them.

mod split_buffer_accesses;
mod split_samplers;

pub use split_buffer_accesses::split_buffer_accesses;
pub use split_samplers::{ComparisonType, split_samplers};
