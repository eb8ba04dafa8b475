//! Literals that read back with exactly their type and bits.

use std::fmt::Write;

use half::f16;
use orchil_core_ir::{Constant, Scalar, Type, TypeId, ValueId};
use orchil_core_transform::text::{Precedence, Syntax};

use super::types::scalar_name;
use super::{Printed, Printer};
use crate::ShaderModel;

/// From here on an unsigned number is more likely a pattern of bits than a count.
const FIRST_HEXADECIMAL: u64 = 0xFFFF;

const MOST_PARTS_ON_ONE_LINE: usize = 4;

const MOST_LISTED_ZEROS: u64 = 32;

impl Printer<'_> {
    pub(super) fn literal(&mut self, value: ValueId) -> Printed<Precedence> {
        let ty = self.module.ty(value);
        match (self.module.constant(value), ty.as_scalar()) {
            (Some(Constant::Scalar(bits)), Some(scalar)) => Ok(self.scalar_literal(scalar, bits)),
            (Some(Constant::Composite(parts)), _) => self.composite(ty, parts),
            _ => {
                self.cast_prefix(ty)?;
                self.code.push("0");
                Ok(Precedence::Prefix)
            }
        }
    }

    /// A value in a declaration or between braces, where a zero may be a list instead of a cast.
    pub(super) fn initial_value(&mut self, value: ValueId) -> Printed {
        let ty = self.module.ty(value);
        match self.module.constant(value) {
            Some(Constant::Zero) => self.initial_zero(ty),
            _ => self.value(value),
        }
    }

    fn initial_zero(&mut self, ty: TypeId) -> Printed {
        if let Some(scalar) = ty.as_scalar() {
            self.scalar_literal(scalar, 0);
            return Ok(());
        }
        let types = &self.module.types;
        let is_listed = match types[ty] {
            // DXC crashes on a cast to an aggregate of one part in a list at module scope.
            Type::Array(_) | Type::Struct(_) if types.element_count(ty) == Some(1) => true,
            // glslang, which also reads shader model 5, cannot cast a number to an array.
            Type::Array(_) => {
                self.model < ShaderModel::V6_0
                    && (1..=MOST_LISTED_ZEROS).contains(&types.scalar_count(ty))
            }
            _ => false,
        };
        if !is_listed {
            self.cast_prefix(ty)?;
            self.code.push("0");
            return Ok(());
        }
        let parts =
            (0..types.element_count(ty).unwrap_or(0)).filter_map(|at| types.element(ty, at));
        for (index, part) in parts.enumerate() {
            self.code.push(if index == 0 { "{ " } else { ", " });
            self.initial_zero(part)?;
        }
        self.code.push(" }");
        Ok(())
    }

    fn cast_prefix(&mut self, ty: TypeId) -> Printed {
        self.code.push("(");
        self.ty(ty)?;
        self.code.push(")");
        Ok(())
    }

    /// `(T)value`.
    pub(super) fn cast(&mut self, ty: TypeId, value: ValueId) -> Printed<Precedence> {
        self.cast_prefix(ty)?;
        self.operand(value, Precedence::Prefix)?;
        Ok(Precedence::Prefix)
    }

    fn braces(&mut self, parts: &[ValueId]) -> Printed<Precedence> {
        if parts.len() <= MOST_PARTS_ON_ONE_LINE {
            self.code.push("{ ");
            for (index, &part) in parts.iter().enumerate() {
                self.code.push(if index == 0 { "" } else { ", " });
                self.initial_value(part)?;
            }
            self.code.push(" }");
            return Ok(Precedence::Postfix);
        }
        // The opening brace is printed with a space before it.
        self.code.trim_space().open();
        for &part in parts {
            self.code.line();
            self.initial_value(part)?;
            self.code.push(",\n");
        }
        self.code.close();
        Ok(Precedence::Postfix)
    }

    /// A vector, matrix, array or struct from its parts, which need not be constants.
    pub(super) fn composite(&mut self, ty: TypeId, parts: &[ValueId]) -> Printed<Precedence> {
        if self.module.types.scalar(ty).is_none() {
            return self.braces(parts);
        }
        if let [first, rest @ ..] = parts
            && ty.lanes().is_some()
            && self.module.ty(*first).as_scalar().is_some()
            && rest.iter().all(|part| part == first)
        {
            return self.cast(ty, *first);
        }
        self.ty(ty)?;
        self.call("", parts)
    }

    fn scalar_literal(&mut self, scalar: Scalar, bits: u64) -> Precedence {
        let start = self.code.mark();
        let signed = scalar.sign_extend(bits);
        let code = &mut self.code;
        match scalar {
            Scalar::Bool => _ = code.push(if bits == 0 { "false" } else { "true" }),
            // The magnitude of the lowest integer is out of its type's range.
            Scalar::I32 if signed == i32::MIN.into() => _ = code.push("int(0x80000000u)"),
            Scalar::I64 if signed == i64::MIN => _ = code.push("int64_t(0x8000000000000000ull)"),
            Scalar::I8 | Scalar::I32 => _ = code.integer(signed),
            Scalar::I64 => _ = code.integer(signed).push("ll"),
            Scalar::U8 | Scalar::U32 | Scalar::U64 => {
                match bits >= FIRST_HEXADECIMAL {
                    true => _ = write!(code, "{bits:#x}"),
                    false => _ = code.integer(bits),
                }
                code.push(if scalar == Scalar::U64 { "ull" } else { "u" });
            }
            Scalar::I16 => {
                _ = code
                    .push(scalar_name(scalar))
                    .push("(")
                    .integer(signed)
                    .push(")")
            }
            Scalar::U16 => {
                _ = code
                    .push(scalar_name(scalar))
                    .push("(")
                    .integer(bits)
                    .push(")")
            }
            Scalar::F16 | Scalar::F32 | Scalar::F64 => self.float_literal(scalar, bits),
        }
        match self.code.continues_with(start, "-") {
            true => Precedence::Prefix,
            false => Precedence::Postfix,
        }
    }

    /// Infinities and NaNs have no literal, and compilers may flush a subnormal one.
    fn float_literal(&mut self, scalar: Scalar, bits: u64) {
        let code = &mut self.code;
        let (half, single) = (f16::from_bits(bits as u16), f32::from_bits(bits as u32));
        let double = f64::from_bits(bits);
        match scalar {
            Scalar::F16 if half.is_finite() => _ = code.float(half.to_f32()).push("h"),
            Scalar::F16 => _ = write!(code, "asfloat16(uint16_t({bits:#x}))"),
            Scalar::F32 if single.is_normal() || single == 0.0 => _ = code.float(single).push("f"),
            Scalar::F32 => _ = write!(code, "asfloat({bits:#x}u)"),
            _ if double.is_normal() || double == 0.0 => _ = code.float(double).push("L"),
            _ => _ = write!(code, "asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32),
        }
    }
}
