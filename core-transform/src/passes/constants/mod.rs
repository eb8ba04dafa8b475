//! Passes that compute values at translation time.

mod fold_constants;
pub mod specialize;

pub use fold_constants::fold_constants;
