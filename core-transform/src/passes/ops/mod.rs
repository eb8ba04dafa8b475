//! Passes that build the ops that a target lacks from those that it has.

mod polyfill;
mod subgroup_polyfill;
mod widen_halves;
mod widen_integers;

pub use polyfill::{Polyfills, polyfill, rounds_to_nearest_half};
pub use subgroup_polyfill::{LaneBuiltins, lanes_below, subgroup_polyfill};
pub use widen_halves::widen_halves;
pub use widen_integers::widen_integers;
