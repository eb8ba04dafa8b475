//! Functions of `f64`s, for targets that can do little more than arithmetic with them.

use orchil_core_ir::{Builder, Op, Scalar, ValueId};

use super::exponents::{DOUBLE, TWO_WORDS, biased_exponent};
use super::floats::with_number;
use super::integers::shift_right;
use super::number;

pub(super) fn is_nan(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    // Narrowing keeps a NaN, and an optimiser may not assume it away as it does `x != x`.
    let single = b.convert(b.ty(x).with_scalar(Scalar::F32), x);
    b.is_nan(single)
}

pub(super) fn is_inf(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let magnitude = b.abs(x);
    with_number(b, Op::Gt, magnitude, f64::MAX)
}

fn choose(b: &mut Builder<'_>, condition: ValueId, like: ValueId, numbers: [f64; 2]) -> ValueId {
    let [if_true, if_false] = numbers.map(|constant| number(b, like, constant));
    b.select(condition, if_true, if_false)
}

pub(super) fn sign(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let [above, below] = [Op::Gt, Op::Lt].map(|comparison| {
        let holds = with_number(b, comparison, x, 0.0);
        choose(b, holds, x, [1.0, 0.0])
    });
    b.sub(above, below)
}

pub(super) fn step(b: &mut Builder<'_>, edge: ValueId, x: ValueId) -> ValueId {
    let is_below = b.lt(x, edge);
    choose(b, is_below, x, [0.0, 1.0])
}

pub(super) fn clamp(b: &mut Builder<'_>, x: ValueId, low: ValueId, high: ValueId) -> ValueId {
    let raised = b.max(x, low);
    b.min(raised, high)
}

/// Clears the bits below the binary point of one double.
pub(super) fn trunc(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    const FRACTION_BITS: i32 = 52;
    let stored = biased_exponent(b, x);
    let below_point = b.sub(DOUBLE.bias + FRACTION_BITS, stored);
    let in_lower = b.clamp(below_point, 0, 31);
    let lower_mask = b.shl(u32::MAX, in_lower);
    let clears_lower = b.ge(below_point, 32);
    let lower_mask = b.select(clears_lower, 0u32, lower_mask);
    let in_upper = b.sub(below_point, 32);
    let in_upper = b.clamp(in_upper, 0, 31);
    let upper_mask = b.shl(u32::MAX, in_upper);
    let is_below_one = b.lt(stored, DOUBLE.bias);
    let upper_mask = b.select(is_below_one, 1u32 << 31, upper_mask);
    let mask = b.construct(TWO_WORDS, &[lower_mask, upper_mask]);
    let words = b.bitcast(TWO_WORDS, x);
    let whole = b.and(words, mask);
    b.bitcast(b.ty(x), whole)
}

pub(super) fn floor(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let whole = b.trunc(x);
    let went_up = b.gt(whole, x);
    let below = with_number(b, Op::Sub, whole, 1.0);
    b.select(went_up, below, whole)
}

pub(super) fn ceil(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let negated = b.neg(x);
    let below = b.floor(negated);
    b.neg(below)
}

pub(super) fn fract(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let whole = b.floor(x);
    b.sub(x, whole)
}

/// Truncates, and then steps away from zero past a half, or at a half from an odd number.
pub(super) fn round_even(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let whole = b.trunc(x);
    let rest = b.sub(x, whole);
    let rest = b.abs(rest);
    let is_past_half = with_number(b, Op::Gt, rest, 0.5);
    let is_half = with_number(b, Op::Eq, rest, 0.5);
    let halved = with_number(b, Op::Mul, whole, 0.5);
    let halved_whole = b.trunc(halved);
    let is_odd = b.ne(halved, halved_whole);
    let is_odd_half = b.and(is_half, is_odd);
    let steps = b.or(is_past_half, is_odd_half);
    let direction = b.sign(x);
    let further = b.add(whole, direction);
    b.select(steps, further, whole)
}

pub(super) fn mix(b: &mut Builder<'_>, from: ValueId, to: ValueId, t: ValueId) -> ValueId {
    let one = number(b, t, 1.0);
    let rest = b.sub(one, t);
    let (from, to) = (b.mul(from, rest), b.mul(to, t));
    b.add(from, to)
}

pub(super) fn smooth_step(b: &mut Builder<'_>, low: ValueId, high: ValueId, x: ValueId) -> ValueId {
    let [zero, one, three] = [0.0, 1.0, 3.0].map(|constant| number(b, x, constant));
    let (way, range) = (b.sub(x, low), b.sub(high, low));
    let t = b.div(way, range);
    let t = b.clamp(t, zero, one);
    let (square, twice) = (b.mul(t, t), b.add(t, t));
    let slope = b.sub(three, twice);
    b.mul(square, slope)
}

/// Takes out an even power of two, so that `f32` can give a first root. Each of Newton's steps
/// then doubles its digits.
pub(super) fn sqrt(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let exponent = b.frexp_exponent(x);
    let half = shift_right(b, exponent, 1);
    let removed = with_number(b, Op::Mul, half, -2.0);
    let scaled = b.ldexp(x, removed);
    let single = b.convert(b.ty(x).with_scalar(Scalar::F32), scaled);
    let guess = b.sqrt(single);
    let guess = b.convert(b.ty(x), guess);
    let mut root = guess;
    for _ in 0..2 {
        let quotient = b.div(scaled, root);
        let sum = b.add(root, quotient);
        root = with_number(b, Op::Mul, sum, 0.5);
    }
    let root = b.ldexp(root, half);
    // For zero, infinity and negative numbers the guess is already the answer.
    let is_positive = with_number(b, Op::Gt, x, 0.0);
    let is_finite = with_number(b, Op::Le, x, f64::MAX);
    let is_ordinary = b.and(is_positive, is_finite);
    b.select(is_ordinary, root, guess)
}

pub(super) fn inverse_sqrt(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let (one, root) = (number(b, x, 1.0), b.sqrt(x));
    b.div(one, root)
}
