//! Gives ops the operand types that WGSL takes, and builds the few that it lacks.
//!
//! ```text
//! %1:i32 = shl %x, %count:i32      =>      %1:i32 = shl %x, (bitcast %count)
//! %2:bool = is_nan %f                      %2:bool = gt (and (bitcast %f), 0x7fffffffu), 0x7f800000u
//! ```
//!
//! WGSL's compilers may assume that no float is NaN or infinite, so those tests look at the bits.
//! They also take `!=` to be false for a NaN, so for floats it becomes `!(a == b)`.

use orchil_core_backend::Warning;
use orchil_core_ir::{
    Builder, Class, InstFlags, InstId, Module, Op, Opcode, Scalar, TypeId, ValueId,
};
use orchil_core_transform::Error;
use smallvec::SmallVec;

const HALF: Class = Class::of(Scalar::F16);
const HALVES: TypeId = TypeId::vector(Scalar::F16, 2);

pub(super) fn run(module: &mut Module, warnings: &mut Vec<Warning>) -> Result<(), Error> {
    use Opcode::{Bitcast, Dpdx, Dpdy, Fwidth, IsInf, IsNan, Ne, Neg, Shl, Shr};
    let is_sum = |&inst: &InstId| matches!(module.op(inst), Op::Add | Op::Sub);
    if module.find_flagged(InstFlags::PRECISE).iter().any(is_sum) {
        let message =
            "WGSL has no `precise`, so WebGPU may fuse and reorder this shader's arithmetic";
        warnings.push(Warning::new("precise", message));
    }
    let opcodes = [Bitcast, Dpdx, Dpdy, Fwidth, IsInf, IsNan, Ne, Neg, Shl, Shr];
    for inst in module.find_codes(&opcodes) {
        if let Some(value) = rewrite(&mut Builder::replacing(module, inst), inst) {
            module.replace_inst(inst, value);
        }
    }
    Ok(())
}

fn rewrite(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    let (op, ty) = (b.module.op(inst), b.module.result_ty(inst));
    let x = b.module.operand(inst, 0);
    match op {
        Op::Shl | Op::Shr => {
            let count = b.bitcast(ty.with_scalar(Scalar::U32), b.module.operand(inst, 1));
            b.module.set_operand(inst, 1, count);
            None
        }
        Op::Neg => Class::UNSIGNED.admits(ty).then(|| {
            let zero = b.module.zero(ty);
            b.sub(zero, x)
        }),
        Op::Ne => Class::FLOAT.admits(b.ty(x)).then(|| {
            let is_equal = b.eq(x, b.module.operand(inst, 1));
            b.not(is_equal)
        }),
        Op::IsNan => Some(compare_with_infinity(b, Op::Gt, x)),
        Op::IsInf => Some(compare_with_infinity(b, Op::Eq, x)),
        Op::Bitcast => (HALF.admits(ty) != HALF.admits(b.ty(x))).then(|| bitcast_halves(b, ty, x)),
        _ => HALF.admits(ty).then(|| {
            let wide = b.convert(ty.with_scalar(Scalar::F32), x);
            let derivative = b.op(op, &[wide]);
            b.convert(ty, derivative)
        }),
    }
}

fn compare_with_infinity(b: &mut Builder<'_>, comparison: Op, x: ValueId) -> ValueId {
    let words = b.ty(x).with_scalar(Scalar::U32);
    let x = b.convert(words.with_scalar(Scalar::F32), x);
    let bits = b.bitcast(words, x);
    let [mask, infinity] = [u32::MAX >> 1, f32::INFINITY.to_bits()]
        .map(|bits| b.module.splat_bits(words, bits.into()));
    let magnitude = b.and(bits, mask);
    b.op(comparison, &[magnitude, infinity])
}

/// A bitcast between pairs of halves and words. naga has none that changes the number of components.
pub(super) fn bitcast_halves(b: &mut Builder<'_>, ty: TypeId, x: ValueId) -> ValueId {
    let is_packing = HALF.admits(b.ty(x));
    let count = ty.width().min(b.ty(x).width());
    let part = |word: u8| {
        if is_packing {
            let pair = b.swizzle(x, &[2 * word, 2 * word + 1]);
            let pair = b.convert(HALVES.with_scalar(Scalar::F32), pair);
            return b.pack_half2(pair);
        }
        let word = b.swizzle(x, &[word]);
        let word = b.bitcast(TypeId::U32, word);
        let pair = b.unpack_half2(word);
        b.convert(HALVES, pair)
    };
    let parts: SmallVec<[ValueId; 2]> = (0..count).map(part).collect();
    let joined = if is_packing {
        ty.with_scalar(Scalar::U32)
    } else {
        ty
    };
    let joined = b.construct(joined, &parts);
    b.bitcast(ty, joined)
}
