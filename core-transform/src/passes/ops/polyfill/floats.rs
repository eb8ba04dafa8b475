//! Functions of each component of floats.

use orchil_core_ir::{Builder, Op, ValueId};

use super::number;

fn remainder_after(b: &mut Builder<'_>, rounding: Op, x: ValueId, y: ValueId) -> ValueId {
    let quotient = b.div(x, y);
    let quotient = b.op(rounding, &[quotient]);
    let whole = b.mul(y, quotient);
    b.sub(x, whole)
}

pub(super) fn modulo(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    remainder_after(b, Op::Floor, x, y)
}

pub(super) fn remainder(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    remainder_after(b, Op::Trunc, x, y)
}

pub(super) fn ordered_ne(b: &mut Builder<'_>, x: ValueId, y: ValueId) -> ValueId {
    let (is_less, is_greater) = (b.lt(x, y), b.gt(x, y));
    b.or(is_less, is_greater)
}

/// Applies a binary op to `x` and a constant.
pub(super) fn with_number(b: &mut Builder<'_>, op: Op, x: ValueId, constant: f64) -> ValueId {
    let constant = number(b, x, constant);
    b.op(op, &[x, constant])
}

pub(super) fn radians(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    with_number(b, Op::Mul, x, 1f64.to_radians())
}

pub(super) fn degrees(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    with_number(b, Op::Mul, x, 1f64.to_degrees())
}

/// `log(x + sqrt(x * x + addend))`.
fn log_of_root(b: &mut Builder<'_>, x: ValueId, addend: f64) -> ValueId {
    let square = b.mul(x, x);
    let radicand = with_number(b, Op::Add, square, addend);
    let root = b.sqrt(radicand);
    let sum = b.add(x, root);
    b.log(sum)
}

/// The function is odd, and the formula would cancel for a negative `x`.
pub(super) fn asinh(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let sign = b.sign(x);
    let magnitude = b.abs(x);
    let magnitude = log_of_root(b, magnitude, 1.0);
    b.mul(sign, magnitude)
}

pub(super) fn acosh(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    log_of_root(b, x, -1.0)
}

pub(super) fn atanh(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let one = number(b, x, 1.0);
    let (above, below) = (b.add(one, x), b.sub(one, x));
    let ratio = b.div(above, below);
    let log = b.log(ratio);
    with_number(b, Op::Mul, log, 0.5)
}

/// An infinity is whole, though subtracting it from itself does not give zero.
pub(super) fn modf_fraction(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let whole = b.trunc(x);
    let is_whole = b.eq(x, whole);
    let fraction = b.sub(x, whole);
    let zero = number(b, x, 0.0);
    b.select(is_whole, zero, fraction)
}

/// What would be a subnormal half must become zero.
pub(super) fn quantize(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    const LEAST_NORMAL_HALF: f32 = 1.0 / 16384.0;
    let magnitude = b.abs(x);
    let is_tiny = b.lt(magnitude, LEAST_NORMAL_HALF);
    let pair = b.splat(x, 2);
    let packed = b.pack_half2(pair);
    let unpacked = b.unpack_half2(packed);
    let rounded = b.access(unpacked, [0u32]);
    b.select(is_tiny, 0f32, rounded)
}

pub(super) fn fma(b: &mut Builder<'_>, x: ValueId, y: ValueId, addend: ValueId) -> ValueId {
    let product = b.mul(x, y);
    b.add(product, addend)
}

/// `min` or `max`, where a NaN gives way to the other operand.
pub(super) fn unless_nan(b: &mut Builder<'_>, op: Op, x: ValueId, y: ValueId) -> ValueId {
    let mut chosen = b.op(op, &[x, y]);
    for (tested, other) in [(y, x), (x, y)] {
        let is_nan = b.is_nan(tested);
        chosen = b.select(is_nan, other, chosen);
    }
    chosen
}

pub(super) fn clamp_unless_nan(
    b: &mut Builder<'_>,
    x: ValueId,
    low: ValueId,
    high: ValueId,
) -> ValueId {
    let raised = b.nmax(x, low);
    b.nmin(raised, high)
}
