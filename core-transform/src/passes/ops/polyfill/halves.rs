//! Conversions to half that must round to the nearest, on targets that may round toward zero.
//!
//! The operand is first rounded to a number that a half can hold, so that converting it is exact.

use orchil_core_ir::{Builder, InstFlags, InstId, ModeFlags, Module, Op, Opcode, Scalar, ValueId};

const SIGN: u64 = 1 << 31;
const INFINITY: u64 = f32::INFINITY.to_bits() as u64;
/// The fraction bits that an `f32` has beyond a half's.
const DROPPED_BITS: u64 = 13;
const LEAST_NORMAL: f32 = 1.0 / 16384.0;
/// The first power of two above every finite half.
const OVERFLOW: f32 = 65536.0;
/// The number of subnormal steps in 1.0.
const SUBNORMAL_STEPS: f64 = 16_777_216.0;

/// Whether an instruction narrows a float to a half, and must round to the nearest even one.
pub fn rounds_to_nearest_half(module: &Module, inst: InstId) -> bool {
    module.flags(inst).contains(InstFlags::PRECISE) && narrows_to_half(module, inst)
}

fn narrows_to_half(module: &Module, inst: InstId) -> bool {
    let scalar = |ty| module.types.scalar(ty);
    module.op(inst) == Op::Convert
        && scalar(module.result_ty(inst)) == Some(Scalar::F16)
        && matches!(
            scalar(module.ty(module.operand(inst, 0))),
            Some(Scalar::F32 | Scalar::F64)
        )
}

/// Makes every conversion to half precise, if an entry point asks for halves to round to even.
pub(super) fn apply_rounding_mode(module: &mut Module) {
    let mut entries = module.functions().flat_map(|it| &module[it].entry_point);
    let rounds_to_even = entries.any(|it| it.modes.flags.contains(ModeFlags::ROUND_TO_EVEN_16));
    drop(entries);
    if rounds_to_even {
        for inst in module.find_where(&[Opcode::Convert], |inst| narrows_to_half(module, inst)) {
            module.set_flags(inst, module.flags(inst) | InstFlags::PRECISE);
        }
    }
}

pub(super) fn convert(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    if !rounds_to_nearest_half(b.module, inst) {
        return None;
    }
    b.flags -= InstFlags::PRECISE;
    let single = to_single(b, b.module.operand(inst, 0));
    let rounded = round(b, single);
    Some(b.convert(b.module.result_ty(inst), rounded))
}

/// Applies a binary op to unsigned integers and a constant.
fn with_bits(b: &mut Builder<'_>, op: Op, x: ValueId, bits: u64) -> ValueId {
    let constant = b.module.splat_bits(b.ty(x), bits);
    b.op(op, &[x, constant])
}

/// Narrows a double by rounding to odd, after which a second rounding gives what one would have.
fn to_single(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let ty = b.ty(x).with_scalar(Scalar::F32);
    if b.ty(x) == ty {
        return x;
    }
    let single = b.convert(ty, x);
    let back = b.convert(b.ty(x), single);
    let (size, back_size) = (b.abs(x), b.abs(back));
    let (has_grown, is_exact) = (b.gt(back_size, size), b.eq(back, x));

    let bits = b.bitcast(ty.with_scalar(Scalar::U32), single);
    let smaller = with_bits(b, Op::Sub, bits, 1);
    let truncated = b.select(has_grown, smaller, bits);
    let odd = with_bits(b, Op::Or, truncated, 1);
    let bits = b.select(is_exact, bits, odd);
    b.bitcast(ty, bits)
}

/// The nearest number that a half can hold, with ties to even.
fn round(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let (ty, words) = (b.ty(x), b.ty(x).with_scalar(Scalar::U32));
    let bits = b.bitcast(words, x);
    let sign = with_bits(b, Op::And, bits, SIGN);
    let size = with_bits(b, Op::And, bits, SIGN - 1);

    let kept = with_bits(b, Op::Shr, size, DROPPED_BITS);
    let parity = with_bits(b, Op::And, kept, 1);
    let biased = with_bits(b, Op::Add, size, (1 << (DROPPED_BITS - 1)) - 1);
    let biased = b.add(biased, parity);
    let normal = with_bits(b, Op::And, biased, SIGN - (1 << DROPPED_BITS));
    let overflows = with_bits(b, Op::Ge, normal, OVERFLOW.to_bits().into());
    let infinity = b.module.splat_bits(words, INFINITY);
    let normal = b.select(overflows, infinity, normal);

    let magnitude = b.bitcast(ty, size);
    let steps = super::floats::with_number(b, Op::Mul, magnitude, SUBNORMAL_STEPS);
    let steps = b.round_even(steps);
    let subnormal = super::floats::with_number(b, Op::Mul, steps, SUBNORMAL_STEPS.recip());
    let subnormal = b.bitcast(words, subnormal);

    let is_subnormal = with_bits(b, Op::Lt, size, LEAST_NORMAL.to_bits().into());
    let is_nan = with_bits(b, Op::Gt, size, INFINITY);
    let rounded = b.select(is_subnormal, subnormal, normal);
    let rounded = b.select(is_nan, size, rounded);
    let signed = b.or(rounded, sign);
    b.bitcast(ty, signed)
}
