//! Changing the scalar type of a number, as Metal's exact overloads often demand.

use orchil_core_ir::{Builder, Op, Scalar, TypeId, ValueId};

/// A scalar or vector with other components: integers for integers, and floats for floats.
pub(super) fn with_scalar(b: &mut Builder<'_>, value: ValueId, scalar: Scalar) -> ValueId {
    let ty = b.ty(value).with_scalar(scalar);
    match scalar.is_float() {
        true => b.convert(ty, value),
        false => cast(b, ty, value),
    }
}

/// The low bits of an integer as another integer type, without casting back and forth.
pub(super) fn cast(b: &mut Builder<'_>, ty: TypeId, mut value: ValueId) -> ValueId {
    if let Some(inst) = b.module.def(value)
        && b.module.op(inst) == Op::Bitcast
        && b.module.name(value).is_none()
        && b.ty(b.module.operand(inst, 0)) == ty
    {
        value = b.module.operand(inst, 0);
    }
    let from = b.ty(value);
    let (Some(source), Some(target)) = (from.lanes(), ty.lanes()) else {
        return value;
    };
    if b.module.is_constant(value) {
        return cast_constant(b, target.scalar, value);
    }
    match source.scalar.bits() == target.scalar.bits() {
        true => b.bitcast(ty, value),
        false => b.convert(ty, value),
    }
}

fn cast_constant(b: &mut Builder<'_>, scalar: Scalar, value: ValueId) -> ValueId {
    let ty = b.ty(value);
    if let (Some(bits), Some(from)) = (b.module.constant_bits(value), ty.as_scalar()) {
        let extended = from.is_signed().then(|| from.sign_extend(bits) as u64);
        return b.module.scalar_constant(scalar, extended.unwrap_or(bits));
    }
    let mut parts = [value; 4];
    let parts = &mut parts[..ty.width().into()];
    for (index, part) in (0..).zip(parts.iter_mut()) {
        let component = b.module.constant_part(value, index).unwrap_or(value);
        *part = cast_constant(b, scalar, component);
    }
    b.construct(ty.with_scalar(scalar), parts)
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
