//! Literals, which are exact and have their IR type.

use half::f16;
use orchil_core_ir::{Constant, Scalar, Type, TypeId, ValueId};
use orchil_core_transform::text::{Precedence, Syntax};

use super::types::scalar_name;
use super::{Printed, Printer};

/// The canonical NaNs, which print as `NAN`. Any other keeps its payload, which may be an integer's bits.
const USUAL_NAN: u64 = 0x7fc0_0000;
const USUAL_HALF_NAN: u64 = 0x7e00;

impl Printer<'_> {
    pub(super) fn literal(&mut self, value: ValueId) -> Printed {
        let ty = self.module.ty(value);
        match (self.module.constant(value), self.module.types.scalar(ty)) {
            (Some(Constant::Scalar(bits)), Some(scalar)) => Ok(self.scalar(scalar, bits)),
            (Some(Constant::Composite(parts)), _) => {
                let is_splat = ty.lanes().is_some() && parts.iter().all(|&part| part == parts[0]);
                self.construct(ty, if is_splat { &parts[..1] } else { parts })
            }
            (_, Some(scalar)) => {
                self.ty(ty)?;
                self.code.push("(");
                self.scalar(scalar, 0);
                self.code.push(")");
                Ok(Precedence::Postfix)
            }
            _ => self.construct(ty, &[]),
        }
    }

    /// Prints a composite from its parts. An array or struct without any is zero.
    pub(super) fn construct(&mut self, ty: TypeId, parts: &[ValueId]) -> Printed {
        self.ty(ty)?;
        if !matches!(self.module.types[ty], Type::Array(_) | Type::Struct(_)) {
            return self.call("", parts);
        }
        self.code.push("{");
        self.list(parts)?;
        self.code.push("}");
        Ok(Precedence::Postfix)
    }

    fn scalar(&mut self, scalar: Scalar, bits: u64) -> Precedence {
        let (code, signed) = (&mut self.code, scalar.sign_extend(bits));
        let start = code.mark();
        match scalar {
            Scalar::Bool => code.push(if bits == 0 { "false" } else { "true" }),
            // The digits of the least integer, without their sign, do not fit its type.
            Scalar::I32 if signed == i32::MIN.into() => code.push("(-2147483647 - 1)"),
            Scalar::I64 if signed == i64::MIN => code.push("(-9223372036854775807l - 1l)"),
            Scalar::I32 => code.integer(signed),
            Scalar::U32 => code.integer(bits).push("u"),
            Scalar::I64 => code.integer(signed).push("l"),
            Scalar::U64 => code.integer(bits).push("ul"),
            Scalar::I8 | Scalar::I16 => code
                .push(scalar_name(scalar))
                .push("(")
                .integer(signed)
                .push(")"),
            Scalar::U8 | Scalar::U16 => code
                .push(scalar_name(scalar))
                .push("(")
                .integer(bits)
                .push(")"),
            Scalar::F16 => match f16::from_bits(bits as u16).to_f32() {
                number if number.is_finite() => code.float(number).push("h"),
                number if number.is_nan() && bits != USUAL_HALF_NAN => {
                    code.push("as_type<half>(ushort(").integer(bits).push("))")
                }
                number => code.push("half(").push(non_finite(number)).push(")"),
            },
            Scalar::F32 => match f32::from_bits(bits as u32) {
                number if number.is_finite() => code.float(number).push("f"),
                number if number.is_nan() && bits != USUAL_NAN => {
                    code.push("as_type<float>(").integer(bits).push("u)")
                }
                number => code.push(non_finite(number)),
            },
            Scalar::F64 => code.push("as_type<double>(").integer(bits).push("ul)"),
        };
        match code.continues_with(start, "-") {
            true => Precedence::Prefix,
            false => Precedence::Postfix,
        }
    }
}

fn non_finite(number: f32) -> &'static str {
    match number {
        f32::INFINITY => "INFINITY",
        f32::NEG_INFINITY => "-INFINITY",
        _ => "NAN",
    }
}
