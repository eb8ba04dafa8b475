//! Gives an integer the type that an intrinsic takes.

use orchil_core_ir::{Builder, Scalar, ValueId};
use orchil_core_transform::cast_integer;

/// An integer as another integer type, without an instruction if it is a constant.
pub(super) fn integer_as(b: &mut Builder<'_>, scalar: Scalar, value: ValueId) -> ValueId {
    cast_integer(b, b.ty(value).with_scalar(scalar), value)
}
