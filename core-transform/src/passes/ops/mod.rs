//! Passes that build the ops that a target lacks from those that it has.

mod expose_nan_tests;
mod polyfill;
mod subgroup_polyfill;
mod widen_halves;
mod widen_integers;
mod wrap_signed_arithmetic;

pub use expose_nan_tests::expose_nan_tests;
pub use polyfill::{Polyfills, polyfill, rounds_to_nearest_half};
pub use subgroup_polyfill::{LaneBuiltins, lanes_below, subgroup_polyfill};
pub use widen_halves::widen_halves;
pub use widen_integers::widen_integers;
pub use wrap_signed_arithmetic::{OverflowRules, wrap_signed_arithmetic};
