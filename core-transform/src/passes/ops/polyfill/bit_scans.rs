//! Counting, reversing and finding the bits of 32-bit integers, with shifts and masks alone.

use orchil_core_ir::{Builder, Op, ValueId};

use super::floats::with_number;
use super::integers::{as_unsigned, shift_right};
use super::scalar_of;

/// The width of a field, and a mask for the lower one of each two fields.
const FIELDS: [(u32, u32); 5] = [
    (1, 0x5555_5555),
    (2, 0x3333_3333),
    (4, 0x0F0F_0F0F),
    (8, 0x00FF_00FF),
    (16, 0x0000_FFFF),
];

/// Joins the lower and the upper one of each two fields, from the narrowest fields to the widest.
fn fold_fields(
    b: &mut Builder<'_>,
    x: ValueId,
    join: impl Fn(&mut Builder<'_>, [ValueId; 2], u32) -> ValueId,
) -> ValueId {
    let mut bits = as_unsigned(b, x);
    for (width, mask) in FIELDS {
        let upper = shift_right(b, bits, width);
        let fields = [bits, upper].map(|it| with_number(b, Op::And, it, mask.into()));
        bits = join(b, fields, width);
    }
    b.bitcast(b.ty(x), bits)
}

pub(super) fn count(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    fold_fields(b, x, |b, [lower, upper], _| b.add(lower, upper))
}

pub(super) fn reverse(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    fold_fields(b, x, |b, [lower, upper], width| {
        let raised = with_number(b, Op::Shl, lower, width.into());
        b.or(raised, upper)
    })
}

/// `x & -x` keeps only the lowest set bit.
pub(super) fn lsb(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let bits = as_unsigned(b, x);
    let negated = b.neg(bits);
    let lowest = b.and(bits, negated);
    let position = b.find_msb(lowest);
    b.bitcast(b.ty(x), position)
}

/// Sets every bit below the highest, and counts them all.
pub(super) fn msb(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let mut bits = x;
    if scalar_of(b, x).is_signed() {
        let sign = shift_right(b, x, 31);
        bits = b.xor(x, sign);
    }
    for (width, _) in FIELDS {
        let lowered = shift_right(b, bits, width);
        bits = b.or(bits, lowered);
    }
    let count = b.bit_count(bits);
    with_number(b, Op::Sub, count, 1.0)
}
