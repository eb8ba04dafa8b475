//! The extended instructions of GLSL.std.450.

use orchil_core_ir::{Op as Ir, TypeId, ValueId};
use spirv::GlslStd450Op as Glsl;

use super::arithmetic::Sign::{First, Signed, Unsigned};
use super::table::Form::{self, Cast, Custom, Plain};
use super::words::Instruction;
use super::{Parser, arithmetic, refusals};
use crate::error::{Error, Result};

/// Takes the number of an instruction, and says how it is read.
pub(super) fn form(instruction: &mut Instruction<'_>) -> Result<Form> {
    Ok(
        match instruction.enumerant("GLSL.std.450 instruction", Glsl::from_u32)? {
            Glsl::Round => Plain(Ir::Round),
            Glsl::RoundEven => Plain(Ir::RoundEven),
            Glsl::Trunc => Plain(Ir::Trunc),
            Glsl::Floor => Plain(Ir::Floor),
            Glsl::Ceil => Plain(Ir::Ceil),
            Glsl::Fract => Plain(Ir::Fract),
            Glsl::FAbs => Plain(Ir::Abs),
            Glsl::FSign => Plain(Ir::Sign),
            Glsl::Radians => Plain(Ir::Radians),
            Glsl::Degrees => Plain(Ir::Degrees),
            Glsl::Sin => Plain(Ir::Sin),
            Glsl::Cos => Plain(Ir::Cos),
            Glsl::Tan => Plain(Ir::Tan),
            Glsl::Asin => Plain(Ir::Asin),
            Glsl::Acos => Plain(Ir::Acos),
            Glsl::Atan => Plain(Ir::Atan),
            Glsl::Sinh => Plain(Ir::Sinh),
            Glsl::Cosh => Plain(Ir::Cosh),
            Glsl::Tanh => Plain(Ir::Tanh),
            Glsl::Asinh => Plain(Ir::Asinh),
            Glsl::Acosh => Plain(Ir::Acosh),
            Glsl::Atanh => Plain(Ir::Atanh),
            Glsl::Atan2 => Plain(Ir::Atan2),
            Glsl::Pow => Plain(Ir::Pow),
            Glsl::Exp => Plain(Ir::Exp),
            Glsl::Log => Plain(Ir::Log),
            Glsl::Exp2 => Plain(Ir::Exp2),
            Glsl::Log2 => Plain(Ir::Log2),
            Glsl::Sqrt => Plain(Ir::Sqrt),
            Glsl::InverseSqrt => Plain(Ir::InverseSqrt),
            Glsl::Determinant => Plain(Ir::Determinant),
            Glsl::MatrixInverse => Plain(Ir::Inverse),
            Glsl::FMin => Plain(Ir::Min),
            Glsl::FMax => Plain(Ir::Max),
            Glsl::FClamp => Plain(Ir::Clamp),
            Glsl::NMin => Plain(Ir::NMin),
            Glsl::NMax => Plain(Ir::NMax),
            Glsl::NClamp => Plain(Ir::NClamp),
            Glsl::FMix => Plain(Ir::Mix),
            Glsl::Step => Plain(Ir::Step),
            Glsl::SmoothStep => Plain(Ir::SmoothStep),
            Glsl::Fma => Plain(Ir::Fma),
            Glsl::Length => Plain(Ir::Length),
            Glsl::Distance => Plain(Ir::Distance),
            Glsl::Cross => Plain(Ir::Cross),
            Glsl::Normalize => Plain(Ir::Normalize),
            Glsl::FaceForward => Plain(Ir::FaceForward),
            Glsl::Reflect => Plain(Ir::Reflect),
            Glsl::InterpolateAtCentroid => Plain(Ir::InterpolateAtCentroid),
            Glsl::InterpolateAtSample => Plain(Ir::InterpolateAtSample),
            Glsl::InterpolateAtOffset => Plain(Ir::InterpolateAtOffset),
            Glsl::Refract => Cast(Ir::Refract, First),
            Glsl::Ldexp => Cast(Ir::Ldexp, First),
            Glsl::PackSnorm4x8 => Cast(Ir::PackSnorm4, First),
            Glsl::PackUnorm4x8 => Cast(Ir::PackUnorm4, First),
            Glsl::PackSnorm2x16 => Cast(Ir::PackSnorm2, First),
            Glsl::PackUnorm2x16 => Cast(Ir::PackUnorm2, First),
            Glsl::PackHalf2x16 => Cast(Ir::PackHalf2, First),
            Glsl::UnpackSnorm4x8 => Cast(Ir::UnpackSnorm4, First),
            Glsl::UnpackUnorm4x8 => Cast(Ir::UnpackUnorm4, First),
            Glsl::UnpackSnorm2x16 => Cast(Ir::UnpackSnorm2, First),
            Glsl::UnpackUnorm2x16 => Cast(Ir::UnpackUnorm2, First),
            Glsl::UnpackHalf2x16 => Cast(Ir::UnpackHalf2, First),
            Glsl::FindILsb => Cast(Ir::FindLsb, First),
            Glsl::SAbs => Cast(Ir::Abs, Signed),
            Glsl::SSign => Cast(Ir::Sign, Signed),
            Glsl::SMin => Cast(Ir::Min, Signed),
            Glsl::SMax => Cast(Ir::Max, Signed),
            Glsl::SClamp => Cast(Ir::Clamp, Signed),
            Glsl::FindSMsb => Cast(Ir::FindMsb, Signed),
            Glsl::UMin => Cast(Ir::Min, Unsigned),
            Glsl::UMax => Cast(Ir::Max, Unsigned),
            Glsl::UClamp => Cast(Ir::Clamp, Unsigned),
            Glsl::FindUMsb => Cast(Ir::FindMsb, Unsigned),
            Glsl::PackDouble2x32 | Glsl::UnpackDouble2x32 => Custom(arithmetic::bitcast),
            Glsl::Modf => Custom(|p, _, instruction| split_through_pointer(p, MODF, instruction)),
            Glsl::Frexp => Custom(|p, _, instruction| split_through_pointer(p, FREXP, instruction)),
            Glsl::ModfStruct => {
                Custom(|p, ty, instruction| split_into_pair(p, MODF, ty, instruction))
            }
            Glsl::FrexpStruct => {
                Custom(|p, ty, instruction| split_into_pair(p, FREXP, ty, instruction))
            }
            Glsl::IMix => return Err(refusals::named("the reserved instruction ", Glsl::IMix)),
        },
    )
}

/// The ops that give the two parts of a number.
type Split = [Ir; 2];

const MODF: Split = [Ir::ModfFraction, Ir::Trunc];
const FREXP: Split = [Ir::FrexpFraction, Ir::FrexpExponent];

fn split(
    p: &mut Parser<'_>,
    ops: Split,
    instruction: &mut Instruction<'_>,
) -> Result<[ValueId; 2]> {
    let x = p.operand(instruction)?;
    Ok([p.infer(ops[0], &[x])?, p.infer(ops[1], &[x])?])
}

fn split_into_pair(
    p: &mut Parser<'_>,
    ops: Split,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let parts = split(p, ops, instruction)?;
    p.pair(ty, parts)
}

fn split_through_pointer(
    p: &mut Parser<'_>,
    ops: Split,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let [fraction, other] = split(p, ops, instruction)?;
    let target = p.pointer(instruction.id()?)?;
    let pointer = p.b.module.pointer(target);
    let pointer = pointer.ok_or_else(|| Error::invalid("the second operand must be a pointer"))?;
    let other = p.coerce(other, pointer.pointee);
    p.b.store(target, other);
    Ok(fraction)
}
