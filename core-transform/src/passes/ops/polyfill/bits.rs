//! Bit fields, and counting and finding bits at widths other than 32.

use orchil_core_ir::{Builder, Scalar, ValueId};

use super::integers::{as_unsigned, shift_right, widen};
use super::{number, scalar_of};

/// A `u32` as a count for shifting `x`. The full width, which no shift takes, wraps to zero.
fn shift_count(b: &mut Builder<'_>, x: ValueId, count: ValueId) -> ValueId {
    let count = b.and(count, scalar_of(b, x).bits() - 1);
    b.splat(count, b.ty(x).width())
}

fn unless_empty(b: &mut Builder<'_>, count: ValueId, value: ValueId, empty: ValueId) -> ValueId {
    let is_empty = b.eq(count, 0u32);
    b.select(is_empty, empty, value)
}

/// Moves the field to the top and back down, which extends its sign.
pub(super) fn extract(b: &mut Builder<'_>, x: ValueId, offset: ValueId, count: ValueId) -> ValueId {
    let unused = b.sub(scalar_of(b, x).bits(), count);
    let above = b.sub(unused, offset);
    let up = shift_count(b, x, above);
    let top = b.shl(x, up);
    let down = shift_count(b, x, unused);
    let field = b.shr(top, down);
    let zero = number(b, x, 0.0);
    unless_empty(b, count, field, zero)
}

pub(super) fn insert(
    b: &mut Builder<'_>,
    x: ValueId,
    bits: ValueId,
    offset: ValueId,
    count: ValueId,
) -> ValueId {
    let (ty, scalar) = (b.ty(x), scalar_of(b, x));
    let ones = b.module.splat_bits(ty.with_scalar(scalar.unsigned()), !0);
    let unused = b.sub(scalar.bits(), count);
    let down = shift_count(b, x, unused);
    let mask = b.shr(ones, down);
    let up = shift_count(b, x, offset);
    let mask = b.shl(mask, up);
    let mask = b.bitcast(ty, mask);
    let mask = b.named("mask", mask);
    let outside = b.not(mask);
    let kept = b.and(x, outside);
    let field = b.shl(bits, up);
    let field = b.and(field, mask);
    let merged = b.or(kept, field);
    unless_empty(b, count, merged, x)
}

fn zero_extend(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let unsigned = as_unsigned(b, x);
    widen(b, unsigned)
}

pub(super) fn narrow_count(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let wide = zero_extend(b, x);
    let count = b.bit_count(wide);
    b.convert(b.ty(x), count)
}

pub(super) fn narrow_reverse(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let wide = zero_extend(b, x);
    let reversed = b.bit_reverse(wide);
    let low = shift_right(b, reversed, 32 - scalar_of(b, x).bits());
    b.convert(b.ty(x), low)
}

pub(super) fn narrow_lsb(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let wide = widen(b, x);
    let position = b.find_lsb(wide);
    b.convert(b.ty(x), position)
}

pub(super) fn narrow_msb(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let wide = widen(b, x);
    let position = b.find_msb(wide);
    b.convert(b.ty(x), position)
}

/// The low and the high word of 64-bit integers.
fn words(b: &mut Builder<'_>, x: ValueId) -> [ValueId; 2] {
    let ty = b.ty(x).with_scalar(Scalar::U32);
    let low = b.convert(ty, x);
    let high = shift_right(b, x, 32);
    [low, b.convert(ty, high)]
}

pub(super) fn wide_count(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let [low, high] = words(b, x).map(|word| b.bit_count(word));
    let count = b.add(low, high);
    b.convert(b.ty(x), count)
}

pub(super) fn wide_reverse(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let [high, low] = words(b, x).map(|word| {
        let reversed = b.bit_reverse(word);
        b.convert(b.ty(x), reversed)
    });
    let count = number(b, x, 32.0);
    let high = b.shl(high, count);
    b.or(high, low)
}

/// Positions in the two words as positions in the whole. Or-ing 32 leaves "none", all ones, alone.
fn positions(b: &mut Builder<'_>, [low, high]: [ValueId; 2]) -> [ValueId; 2] {
    let offset = number(b, high, 32.0);
    [low, b.or(high, offset)]
}

fn as_signed_word(b: &mut Builder<'_>, word: ValueId) -> ValueId {
    b.bitcast(b.ty(word).with_scalar(Scalar::I32), word)
}

/// Read as unsigned, "none" is above every position.
pub(super) fn wide_lsb(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let found = words(b, x).map(|word| b.find_lsb(word));
    let [low, high] = positions(b, found);
    let position = b.min(low, high);
    let position = as_signed_word(b, position);
    b.convert(b.ty(x), position)
}

/// Read as signed, "none" is below every position.
pub(super) fn wide_msb(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let mut unlike_sign = x;
    if scalar_of(b, x).is_signed() {
        let sign = shift_right(b, x, 63);
        unlike_sign = b.xor(x, sign);
    }
    let found = words(b, unlike_sign).map(|word| b.find_msb(word));
    let [low, high] = positions(b, found).map(|position| as_signed_word(b, position));
    let position = b.max(low, high);
    b.convert(b.ty(x), position)
}
