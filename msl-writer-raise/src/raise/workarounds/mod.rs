//! Passes that steer around faults in Apple's compilers and drivers. `docs/msl.md` lists them all.

pub(super) mod case_returns;
pub(super) mod discards;
pub(super) mod gradients;
pub(super) mod operations;
pub(super) mod sample_rate;

use orchil_core_ir::{Builder, Op, ValueId};

use crate::dialect::VOLATILE_ZERO;

/// A zero that the compiler cannot fold.
fn opaque_zero(b: &mut Builder<'_>) -> ValueId {
    b.op(Op::Dialect(&VOLATILE_ZERO), &[])
}
