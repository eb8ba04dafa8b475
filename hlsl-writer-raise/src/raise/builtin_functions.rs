//! Rewrites the core ops whose HLSL function has another type, or is missing in some versions.
//!
//! ```text
//! %1:f32 = sign %x                =>    %1:i32 = hlsl.sign %x
//!                                       %2:f32 = convert %1
//! %1 = select %lanes, %a, %b      =>    %1 = hlsl.select %lanes, %a, %b
//! ```

use orchil_core_ir::{
    Builder, InstId, Module, Op, Opcode, Precision, Scalar, TypeId, ValueId, Vector,
};
use orchil_core_transform::Error;

use super::integers::integer_as;
use crate::ShaderModel;
use crate::dialect::{self, Intrinsic, call};

const CANDIDATES: &[Opcode] = &[
    Opcode::Select,
    Opcode::And,
    Opcode::Or,
    Opcode::Shl,
    Opcode::Shr,
    Opcode::Sign,
    Opcode::IsNan,
    Opcode::Fma,
    Opcode::Clamp,
    Opcode::NClamp,
    Opcode::BitCount,
    Opcode::BitReverse,
    Opcode::FindLsb,
    Opcode::FindMsb,
    Opcode::PackHalf2,
    Opcode::UnpackHalf2,
    Opcode::Fwidth,
];

pub(super) fn run(module: &mut Module, model: ShaderModel) -> Result<(), Error> {
    for inst in module.find_codes(CANDIDATES) {
        if let Some(lanes) = module.ty(module.operand(inst, 0)).lanes() {
            rewrite(module, inst, lanes, model);
        }
    }
    Ok(())
}

/// `lanes` describes the first operand.
fn rewrite(module: &mut Module, inst: InstId, lanes: Vector, model: ShaderModel) {
    // HLSL 2021 keeps `?:`, `&&` and `||` for scalars, and FXC lacks the functions for vectors.
    let is_vector_logic =
        lanes.scalar == Scalar::Bool && lanes.width > 1 && model >= ShaderModel::V6_0;
    if !is_vector_logic && matches!(module.op(inst), Op::Select | Op::And | Op::Or) {
        return;
    }
    let operands = module.operands_vec(inst);
    let (x, ty) = (operands[0], module.ty(operands[0]));
    let b = &mut Builder::replacing(module, inst);
    let value = match b.module.op(inst) {
        Op::Select => return module.set_op(inst, dialect::SELECT.op()),
        Op::And => return module.set_op(inst, dialect::AND.op()),
        Op::Or => return module.set_op(inst, dialect::OR.op()),
        Op::Fma if lanes.scalar != Scalar::F64 => return module.set_op(inst, dialect::MAD.op()),
        // The count's type takes part in the choice of an arithmetic or a logical shift.
        Op::Shl | Op::Shr => {
            let count = integer_as(b, lanes.scalar, operands[1]);
            return module.set_operand(inst, 1, count);
        }
        Op::Clamp | Op::NClamp if is_unit_range(b.module, ty, &operands[1..]) => {
            call(b, &dialect::SATURATE, ty, &[x])
        }
        // FXC assumes that there are no NaNs, and would drop its own test.
        Op::IsNan if model < ShaderModel::V6_0 && lanes.scalar == Scalar::F32 => {
            let bits = b.bitcast(ty.with_scalar(Scalar::U32), x);
            let [unsigned, infinity] =
                [u32::MAX >> 1, f32::INFINITY.to_bits()].map(|it| b.splat(it, lanes.width));
            let magnitude = b.and(bits, unsigned);
            b.gt(magnitude, infinity)
        }
        Op::Sign => {
            let sign = call(b, &dialect::SIGN, ty.with_scalar(Scalar::I32), &[x]);
            b.convert(ty, sign)
        }
        Op::BitCount => on_bits(b, &dialect::COUNT_BITS, x, Scalar::U32),
        Op::FindLsb => on_bits(b, &dialect::FIRST_BIT_LOW, x, Scalar::U32),
        Op::FindMsb => on_bits(b, &dialect::FIRST_BIT_HIGH, x, lanes.scalar),
        Op::BitReverse => on_bits(b, &dialect::REVERSE_BITS, x, Scalar::U32),
        Op::PackHalf2 => {
            let halves = call(b, &dialect::F32_TO_F16, ty.with_scalar(Scalar::U32), &[x]);
            let (low, high) = (b.swizzle(halves, &[0]), b.swizzle(halves, &[1]));
            let high = b.shl(high, 16u32);
            b.or(low, high)
        }
        Op::UnpackHalf2 => {
            let words = [b.and(x, 0xFFFFu32), b.shr(x, 16u32)];
            let halves = b.construct(TypeId::vector(Scalar::U32, 2), &words);
            call(
                b,
                &dialect::F16_TO_F32,
                TypeId::vector(Scalar::F32, 2),
                &[halves],
            )
        }
        Op::Fwidth(precision) if precision != Precision::Default => {
            let [across, down] = [Op::Dpdx(precision), Op::Dpdy(precision)].map(|op| {
                let slope = b.op(op, &[x]);
                b.abs(slope)
            });
            b.add(across, down)
        }
        _ => return,
    };
    module.replace_inst(inst, value);
}

fn is_unit_range(module: &mut Module, ty: TypeId, bounds: &[ValueId]) -> bool {
    module.types.scalar(ty).is_some_and(Scalar::is_float)
        && module.is_zero(bounds[0])
        && bounds[1] == module.number(ty, 1.0)
}

/// Calls a function on the bits of a 32-bit integer, read as `scalar`.
fn on_bits(
    b: &mut Builder<'_>,
    function: &'static Intrinsic,
    x: ValueId,
    scalar: Scalar,
) -> ValueId {
    let ty = b.ty(x);
    let operand = b.bitcast(ty.with_scalar(scalar), x);
    let answer = call(b, function, ty.with_scalar(Scalar::U32), &[operand]);
    b.bitcast(ty, answer)
}
