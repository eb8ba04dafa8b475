//! Gives an integer the type that an intrinsic takes.

use orchil_core_ir::{Builder, Scalar, ValueId};
use smallvec::SmallVec;

/// An integer as another integer type, without an instruction if it is a constant.
pub(super) fn integer_as(b: &mut Builder<'_>, scalar: Scalar, value: ValueId) -> ValueId {
    let ty = b.ty(value).with_scalar(scalar);
    let Some(from) = b.ty(value).lanes().filter(|_| b.module.is_constant(value)) else {
        return b.convert(ty, value);
    };
    let convert_lane = |lane: u8| {
        let part = b.module.constant_part(value, lane.into()).unwrap_or(value);
        let bits = b.module.constant_bits(part).unwrap_or(0);
        let widened = if from.scalar.is_signed() {
            from.scalar.sign_extend(bits) as u64
        } else {
            bits
        };
        b.module.scalar_constant(scalar, widened)
    };
    let parts: SmallVec<[ValueId; 4]> = (0..from.width).map(convert_lane).collect();
    b.construct(ty, &parts)
}
