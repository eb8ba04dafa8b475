//! Gives an integer another integer type.

use orchil_core_ir::{Builder, Op, Scalar, TypeId, ValueId};

/// An integer scalar or vector as `ty`: cut to its low bits, or widened by its own signedness.
/// A constant takes no instruction, and a cast back to where a value came from is left out.
pub fn cast_integer(b: &mut Builder<'_>, ty: TypeId, mut value: ValueId) -> ValueId {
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
