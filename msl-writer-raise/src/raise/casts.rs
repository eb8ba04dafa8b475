//! Changing the scalar type of a number, as Metal's exact overloads often demand.

use orchil_core_ir::{Builder, Scalar, TypeId, ValueId};
pub(super) use orchil_core_transform::cast_integer as cast;

/// A scalar or vector with other components: integers for integers, and floats for floats.
pub(super) fn with_scalar(b: &mut Builder<'_>, value: ValueId, scalar: Scalar) -> ValueId {
    let ty = b.ty(value).with_scalar(scalar);
    match scalar.is_float() {
        true => b.convert(ty, value),
        false => cast(b, ty, value),
    }
}

/// The type that stands in for `ty` where Metal takes no booleans.
pub(super) fn as_numbers(ty: TypeId) -> TypeId {
    match ty.lanes() {
        Some(lanes) if lanes.scalar == Scalar::Bool => ty.with_scalar(Scalar::U32),
        _ => ty,
    }
}

/// Booleans as ones and zeros. Any other value stays as it is.
pub(super) fn to_numbers(b: &mut Builder<'_>, value: ValueId) -> ValueId {
    let numbers = as_numbers(b.ty(value));
    if numbers == b.ty(value) {
        return value;
    }
    let (one, zero) = (b.module.splat_bits(numbers, 1), b.module.zero(numbers));
    match b.module.constant_bits(value) {
        Some(bits) => b.module.splat_bits(numbers, bits),
        None => b.select(value, one, zero),
    }
}

/// Undoes [`to_numbers`] for a value that had type `ty`.
pub(super) fn from_numbers(b: &mut Builder<'_>, ty: TypeId, numbers: ValueId) -> ValueId {
    if b.ty(numbers) == ty {
        return numbers;
    }
    let zero = b.module.zero(b.ty(numbers));
    b.ne(numbers, zero)
}
