//! What the fuzz targets, the mutation command and the tests of bad input share.

mod all_writers;
mod mutation;

pub use all_writers::{STACK_BYTES, Tally, on_small_stack, try_all_writers};
pub use mutation::{Input, mutate};

/// The byte of an input that picks its options. It is spare in a binary's header, and for text any
/// byte will do.
const SETTINGS_BYTE: usize = 16;
