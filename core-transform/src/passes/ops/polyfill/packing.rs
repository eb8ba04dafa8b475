//! Floats as normalized integers that share one word. `field` is the type of such an integer.

use orchil_core_ir::{Builder, Op, Scalar, TypeId, ValueId};
use smallvec::SmallVec;

use super::floats::with_number;
use super::integers::shift_right;
use super::number;

/// The integer that stands for 1.0.
fn scale(field: Scalar) -> f64 {
    (field.mask() >> u32::from(field.is_signed())) as f64
}

pub(super) fn pack(b: &mut Builder<'_>, x: ValueId, field: Scalar) -> ValueId {
    let ty = b.ty(x);
    let least = number(b, x, if field.is_signed() { -1.0 } else { 0.0 });
    let most = number(b, x, 1.0);
    let clamped = b.clamp(x, least, most);
    let scaled = with_number(b, Op::Mul, clamped, scale(field));
    let rounded = b.round_even(scaled);
    let integers = b.convert(ty.with_scalar(Scalar::I32), rounded);
    let integers = b.bitcast(ty.with_scalar(Scalar::U32), integers);
    let fields = with_number(b, Op::And, integers, field.mask() as f64);
    let fields = b.named("fields", fields);
    let first = b.access(fields, [0u32]);
    (1..u32::from(ty.width())).fold(first, |word, lane| {
        let bits = b.access(fields, [lane]);
        let placed = b.shl(bits, lane * field.bits());
        b.or(word, placed)
    })
}

/// Moves each field to the top of a word and back down, which extends its sign.
pub(super) fn unpack(b: &mut Builder<'_>, word: ValueId, field: Scalar) -> ValueId {
    let width = (32 / field.bits()) as u8;
    let above = (1..=u32::from(width)).map(|count| b.value(32 - count * field.bits()));
    let above: SmallVec<[ValueId; 4]> = above.collect();
    let above = b.construct(TypeId::vector(Scalar::U32, width), &above);
    let words = b.splat(word, width);
    let mut top = b.shl(words, above);
    if field.is_signed() {
        top = b.bitcast(TypeId::vector(Scalar::I32, width), top);
    }
    let fields = shift_right(b, top, 32 - field.bits());
    let floats = b.convert(TypeId::vector(Scalar::F32, width), fields);
    let scaled = with_number(b, Op::Div, floats, scale(field));
    match field.is_signed() {
        true => with_number(b, Op::Max, scaled, -1.0),
        false => scaled,
    }
}
