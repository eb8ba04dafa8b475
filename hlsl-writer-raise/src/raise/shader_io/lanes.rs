//! Numbers as the lanes of a register: 8-bit ones are widened, and 64-bit ones take two lanes.

use std::ops::Range;

use orchil_core_ir::{Builder, Scalar, TypeId, ValueId, Vector};

/// The scalar that carries numbers of this type between stages.
pub(super) fn lane_scalar(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::I8 => Scalar::I32,
        Scalar::U8 | Scalar::I64 | Scalar::U64 | Scalar::F64 => Scalar::U32,
        _ => scalar,
    }
}

/// A scalar or vector that fits one register, as lanes of type `carrier`.
pub(super) fn encode(b: &mut Builder<'_>, value: ValueId, carrier: Scalar) -> ValueId {
    let Some(Vector { scalar, width }) = b.ty(value).lanes() else {
        return value;
    };
    if scalar.bits() == 64 {
        return b.bitcast(TypeId::vector(carrier, width * 2), value);
    }
    let widened = b.convert(TypeId::vector(lane_scalar(scalar), width), value);
    b.bitcast(TypeId::vector(carrier, width), widened)
}

/// Undoes [`encode`].
pub(super) fn decode(b: &mut Builder<'_>, lanes: ValueId, ty: Vector) -> ValueId {
    let wanted = TypeId::vector(ty.scalar, ty.width);
    if ty.scalar.bits() == 64 {
        return b.bitcast(wanted, lanes);
    }
    let wide = b.bitcast(wanted.with_scalar(lane_scalar(ty.scalar)), lanes);
    b.convert(wanted, wide)
}

/// Some adjacent components of a scalar or vector.
pub(super) fn select(b: &mut Builder<'_>, value: ValueId, components: Range<u32>) -> ValueId {
    let lanes = components.start as usize..components.end as usize;
    b.swizzle(value, [0, 1, 2, 3].get(lanes).unwrap_or_default())
}
