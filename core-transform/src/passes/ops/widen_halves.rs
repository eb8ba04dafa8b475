//! Computes with 16-bit floats in 32 bits, for targets that have only those.
//!
//! Each value stays one that a half can hold, so the result of arithmetic is rounded.
//!
//! ```text
//! %sum:vec2<f16> = add %a, %b      =>      %1:vec2<f32> = add %a, %b
//!                                          %sum:vec2<f32> = unpack_half2 (pack_half2 %1)
//! ```

use orchil_core_ir::{Builder, Effects, InstId, Module, Op, Scalar, TypeId, ValueId};
use smallvec::SmallVec;

use crate::Error;
use crate::passes::support::map_types;

const HALF: &[Scalar] = &[Scalar::F16];

/// Leaves no 16-bit float. Run [`widen_integers`](crate::widen_integers) first. A buffer that holds
/// any must have been through [`buffer_as_words`](crate::buffer_as_words).
pub fn widen_halves(module: &mut Module) -> Result<(), Error> {
    if !module.may_compute_with(HALF) && !module.types.holds_any(HALF) {
        return Ok(());
    }
    let is_half = |ty| module.types.scalar(ty) == Some(Scalar::F16);
    let gives_half = |&inst: &InstId| is_half(module.result_ty(inst));
    let casts = module.find(|op| op == Op::Bitcast);
    let takes_half = |&inst: &InstId| is_half(module.ty(module.operand(inst, 0)));
    let (to_halves, others): (Vec<_>, Vec<_>) = casts.into_iter().partition(gives_half);
    let from_halves: Vec<InstId> = others.into_iter().filter(takes_half).collect();
    let inexact: Vec<InstId> = module
        .find(may_round)
        .into_iter()
        .filter(gives_half)
        .collect();
    map_types(module, |types, ty| {
        match (types.as_matrix(ty), types.scalar(ty)) {
            (Some(matrix), Some(Scalar::F16)) => {
                TypeId::matrix(Scalar::F32, matrix.columns, matrix.rows)
            }
            (None, Some(Scalar::F16)) => ty.with_scalar(Scalar::F32),
            _ => ty,
        }
    });
    for inst in to_halves {
        rebuild(module, inst, |b, ty, operands| unpack(b, ty, operands[0]))?;
    }
    for inst in from_halves {
        rebuild(module, inst, |b, ty, operands| {
            let words = pack(b, operands[0]);
            b.bitcast(ty, words)
        })?;
    }
    for inst in inexact {
        let op = module.op(inst);
        rebuild(module, inst, |b, ty, operands| {
            let wide = b.typed(op, ty, operands);
            round(b, wide)
        })?;
    }
    Ok(())
}

/// Whether an op can give a number that is none of its operands, nor near enough to one to be exact.
fn may_round(op: Op) -> bool {
    use Op::*;
    !op.effects().contains(Effects::WRITES)
        && !matches!(
            op,
            Load | Access | Swizzle(_) | Construct | Insert | Let | Select | Override
        )
        && !matches!(
            op,
            Bitcast | Neg | Abs | Sign | Min | Max | Clamp | Step | Transpose
        )
        && !matches!(op, Floor | Ceil | Trunc | Round | RoundEven)
}

fn rebuild(
    module: &mut Module,
    inst: InstId,
    build: impl FnOnce(&mut Builder<'_>, TypeId, &[ValueId]) -> ValueId,
) -> Result<(), Error> {
    let (ty, operands) = (module.result_ty(inst), module.operands_vec(inst));
    let value = build(&mut Builder::replacing(module, inst), ty, &operands);
    module.replace_inst(inst, value);
    Error::check_growth(module)
}

/// One word for each two components. An odd one is repeated.
fn pack(b: &mut Builder<'_>, floats: ValueId) -> ValueId {
    let width = b.ty(floats).width();
    let word = |first: u8| {
        let pair = match width {
            1 => b.splat(floats, 2),
            _ => b.swizzle(floats, &[first, (first + 1).min(width - 1)]),
        };
        b.pack_half2(pair)
    };
    let words: SmallVec<[ValueId; 2]> = (0..width).step_by(2).map(word).collect();
    b.construct(TypeId::vector(Scalar::U32, words.len() as u8), &words)
}

/// The floats of type `ty` for the first halves in `bits`.
fn unpack(b: &mut Builder<'_>, ty: TypeId, bits: ValueId) -> ValueId {
    let count = ty.width().div_ceil(2);
    let words = b.bitcast(TypeId::vector(Scalar::U32, count), bits);
    let floats = |index: u8| {
        let word = b.swizzle(words, &[index]);
        let pair = b.unpack_half2(word);
        b.swizzle(pair, &[0, 1][..usize::from(ty.width() - 2 * index).min(2)])
    };
    let parts: SmallVec<[ValueId; 2]> = (0..count).map(floats).collect();
    b.construct(ty, &parts)
}

fn round(b: &mut Builder<'_>, value: ValueId) -> ValueId {
    let ty = b.ty(value);
    let Some(matrix) = b.module.types.as_matrix(ty) else {
        let words = pack(b, value);
        return unpack(b, ty, words);
    };
    let column = |index: u32| {
        let column = b.access(value, [index]);
        round(b, column)
    };
    let columns: SmallVec<[ValueId; 4]> = (0..matrix.columns.into()).map(column).collect();
    b.construct(ty, &columns)
}
