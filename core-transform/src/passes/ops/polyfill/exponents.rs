//! `frexp` and `ldexp`, by editing the exponent's bits. Powers and logarithms would not be exact.
//!
//! They take `f32`s of any width, or one `f64`, whose exponent lies in its upper word.

use orchil_core_ir::{Builder, InstFlags, InstId, Op, Scalar, TypeId, ValueId};

use super::floats::with_number;
use super::integers::shift_right;
use super::{number, scalar_of};

pub(super) const TWO_WORDS: TypeId = TypeId::vector(Scalar::U32, 2);

/// Where the exponent lies in the upper word of a float.
pub(super) struct Format {
    /// The bits of the word below the exponent.
    pub(super) shift: u32,
    pub(super) bias: i32,
}

pub(super) const DOUBLE: Format = Format {
    shift: 20,
    bias: 1023,
};
const SINGLE: Format = Format {
    shift: 23,
    bias: 127,
};

/// A power of two that makes every subnormal number normal.
const NORMALIZING_POWER: i32 = 64;

fn format(b: &Builder<'_>, x: ValueId) -> Format {
    match scalar_of(b, x) {
        Scalar::F64 => DOUBLE,
        _ => SINGLE,
    }
}

fn upper_word(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    if scalar_of(b, x) != Scalar::F64 {
        return b.bitcast(b.ty(x).with_scalar(Scalar::U32), x);
    }
    let words = b.bitcast(TWO_WORDS, x);
    b.access(words, [1u32])
}

/// The float of type `ty` with this upper word, and the lower word of `rest` or zero.
fn from_upper_word(
    b: &mut Builder<'_>,
    ty: TypeId,
    upper: ValueId,
    rest: Option<ValueId>,
) -> ValueId {
    if ty.as_scalar() != Some(Scalar::F64) {
        return b.bitcast(ty, upper);
    }
    let lower = match rest {
        Some(rest) => {
            let words = b.bitcast(TWO_WORDS, rest);
            b.access(words, [0u32])
        }
        None => b.value(0u32),
    };
    let words = b.construct(TWO_WORDS, &[lower, upper]);
    b.bitcast(ty, words)
}

/// The exponent as it is stored, in `i32`s.
pub(super) fn biased_exponent(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let Format { shift, bias } = format(b, x);
    let word = upper_word(b, x);
    let field = shift_right(b, word, shift);
    let field = with_number(b, Op::And, field, (2 * bias + 1).into());
    b.bitcast(b.ty(field).with_scalar(Scalar::I32), field)
}

struct Normalized {
    /// Whether it was subnormal or zero, and so has been scaled up.
    was_tiny: ValueId,
    value: ValueId,
}

fn normalize(b: &mut Builder<'_>, x: ValueId) -> Normalized {
    let stored = biased_exponent(b, x);
    let was_tiny = with_number(b, Op::Eq, stored, 0.0);
    let scaled = with_number(b, Op::Mul, x, 2f64.powi(NORMALIZING_POWER));
    let value = b.select(was_tiny, scaled, x);
    Normalized { was_tiny, value }
}

pub(super) fn fraction(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let Format { shift, bias } = format(b, x);
    let normal = normalize(b, x).value;
    let word = upper_word(b, normal);
    let outside_exponent = !((2 * bias as u32 + 1) << shift);
    let word = with_number(b, Op::And, word, outside_exponent.into());
    let word = with_number(b, Op::Or, word, ((bias - 1) << shift).into());
    let fraction = from_upper_word(b, b.ty(x), word, Some(normal));
    let is_zero = with_number(b, Op::Eq, normal, 0.0);
    b.select(is_zero, normal, fraction)
}

pub(super) fn exponent(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let bias = format(b, x).bias - 1;
    let normal = normalize(b, x);
    let stored = biased_exponent(b, normal.value);
    let usual_bias = number(b, stored, bias.into());
    let scaled_bias = number(b, stored, (bias + NORMALIZING_POWER).into());
    let bias = b.select(normal.was_tiny, scaled_bias, usual_bias);
    let exponent = b.sub(stored, bias);
    let is_zero = with_number(b, Op::Eq, normal.value, 0.0);
    let zero = number(b, stored, 0.0);
    b.select(is_zero, zero, exponent)
}

/// Multiplies by normal powers of two. Three of them span the whole range of the type.
pub(super) fn ldexp(b: &mut Builder<'_>, x: ValueId, exponent: ValueId) -> ValueId {
    let Format { shift, bias } = format(b, x);
    let least = number(b, exponent, (1 - bias).into());
    let most = number(b, exponent, bias.into());
    let mut rest = exponent;
    (0..3).fold(x, |product, step| {
        let power = b.clamp(rest, least, most);
        if step < 2 {
            rest = b.sub(rest, power);
        }
        let stored = with_number(b, Op::Add, power, bias.into());
        let word = with_number(b, Op::Shl, stored, shift.into());
        let word = b.bitcast(b.ty(word).with_scalar(Scalar::U32), word);
        let factor = from_upper_word(b, b.ty(x), word, None);
        let mut ordered = Builder::new(b.module, b.position);
        ordered.flags = b.flags | InstFlags::PRECISE;
        ordered.mul(product, factor)
    })
}

/// An op on halves as the same op on `f32`s, in which every half is normal.
pub(super) fn as_single(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    let mut operands = b.module.operands_vec(inst);
    operands[0] = b.convert(b.ty(operands[0]).with_scalar(Scalar::F32), operands[0]);
    let result = b.op(b.module.op(inst), &operands);
    Some(b.convert(b.ty(b.module.result(inst)?), result))
}
