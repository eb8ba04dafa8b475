//! Passes that reshape buffers, images and samplers, and the code that uses them.

mod bound_resource_arrays;
mod buffer_addresses;
mod buffer_as_words;
mod constant_resource_indices;
mod derived;
mod input_attachments;
mod lowest_version;
mod pair_samplers;
mod split_buffer_accesses;
mod split_samplers;
mod storage_access;

pub use bound_resource_arrays::{bound_chosen_arrays, bound_resource_arrays};
pub use buffer_addresses::refuse_buffer_addresses;
pub use buffer_as_words::{WordArray, buffer_as_words};
pub use constant_resource_indices::constant_resource_indices;
pub use derived::Derived;
pub use input_attachments::{FetchedAttachment, fetch_input_attachments, input_attachments};
pub use lowest_version::LowestVersion;
pub use pair_samplers::{SamplerPair, pair_samplers};
pub use split_buffer_accesses::{split_accesses_of, split_buffer_accesses};
pub use split_samplers::{ComparisonType, split_samplers};
pub use storage_access::{StorageAccess, storage_access};
