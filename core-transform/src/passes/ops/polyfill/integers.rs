//! Integer arithmetic.

use orchil_core_ir::{Builder, Scalar, ValueId};

use super::{number, scalar_of};

pub(super) fn remainder(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    let quotient = b.div(x, y);
    let whole = b.mul(y, quotient);
    b.sub(x, whole)
}

/// A remainder of the wrong sign is one divisor short.
pub(super) fn signed_modulo(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    let zero = number(b, x, 0.0);
    let rest = b.rem(x, y);
    let rest = b.named("rest", rest);
    let is_inexact = b.ne(rest, zero);
    let signs = b.xor(rest, y);
    let signs_differ = b.lt(signs, zero);
    let is_short = b.and(is_inexact, signs_differ);
    let corrected = b.add(rest, y);
    b.select(is_short, corrected, rest)
}

pub(super) fn sign(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let (least, most) = (number(b, x, -1.0), number(b, x, 1.0));
    b.clamp(x, least, most)
}

/// The same number in 32 bits of the same signedness.
pub(super) fn widen(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let wide = match scalar_of(b, x).is_signed() {
        true => Scalar::I32,
        false => Scalar::U32,
    };
    b.convert(b.ty(x).with_scalar(wide), x)
}

pub(super) fn as_unsigned(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    b.bitcast(b.ty(x).with_scalar(scalar_of(b, x).unsigned()), x)
}

pub(super) fn shift_right(b: &mut Builder<'_>, x: ValueId, count: u32) -> ValueId {
    let count = number(b, x, count.into());
    b.shr(x, count)
}

pub(super) fn narrow_mul_high(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    let (wide_x, wide_y) = (widen(b, x), widen(b, y));
    let product = b.mul(wide_x, wide_y);
    let high = shift_right(b, product, scalar_of(b, x).bits());
    b.convert(b.ty(x), high)
}

/// A negative factor reads as 2^width too much when unsigned, which adds the other factor.
pub(super) fn mul_high(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    let scalar = scalar_of(b, x);
    let (unsigned_x, unsigned_y) = (as_unsigned(b, x), as_unsigned(b, y));
    let high = unsigned_mul_high(b, unsigned_x, unsigned_y);
    let mut high = b.bitcast(b.ty(x), high);
    if scalar.is_signed() {
        for (factor, other) in [(x, y), (y, x)] {
            let ones_if_negative = shift_right(b, factor, scalar.bits() - 1);
            let excess = b.and(ones_if_negative, other);
            high = b.sub(high, excess);
        }
    }
    high
}

struct Halves {
    low: ValueId,
    high: ValueId,
}

fn halves(b: &mut Builder<'_>, x: ValueId) -> Halves {
    let half = scalar_of(b, x).bits() / 2;
    let mask = b.module.splat_bits(b.ty(x), (1 << half) - 1);
    Halves {
        low: b.and(x, mask),
        high: shift_right(b, x, half),
    }
}

/// Long multiplication with two digits. No partial sum overflows.
fn unsigned_mul_high(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    let half = scalar_of(b, x).bits() / 2;
    let (x, y) = (halves(b, x), halves(b, y));
    let lowest = b.mul(x.low, y.low);
    let carry = shift_right(b, lowest, half);
    let first = b.mul(x.high, y.low);
    let first = b.add(first, carry);
    let first = halves(b, first);
    let second = b.mul(x.low, y.high);
    let second = b.add(second, first.low);
    let carry = shift_right(b, second, half);
    let highest = b.mul(x.high, y.high);
    let highest = b.add(highest, first.high);
    b.add(highest, carry)
}
