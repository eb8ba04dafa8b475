//! Literals that read back with exactly their type and bits.

use std::fmt::Write;

use orchil_core_ir::{Constant, Scalar, TypeId, ValueId};
use orchil_core_transform::text::{Precedence, Syntax};

use super::{Printed, Printer};

/// From here on an unsigned number is more likely a pattern of bits than a count.
const FIRST_HEXADECIMAL: u64 = 0xFFFF;

impl Printer<'_> {
    pub(super) fn literal(&mut self, value: ValueId) -> Printed<Precedence> {
        let ty = self.module.ty(value);
        match (self.module.constant(value), ty.as_scalar()) {
            (Some(Constant::Scalar(bits)), Some(scalar)) => Ok(self.scalar_literal(scalar, bits)),
            (Some(Constant::Composite(parts)), _) => self.composite(ty, parts),
            _ => self.zero(ty),
        }
    }

    pub(super) fn zero(&mut self, ty: TypeId) -> Printed<Precedence> {
        let types = &self.module.types;
        if let Some(scalar) = ty.as_scalar() {
            return Ok(self.scalar_literal(scalar, 0));
        }
        self.ty(ty)?;
        self.code.push("(");
        match (types.scalar(ty), types.element_count(ty).unwrap_or(0)) {
            (Some(scalar), _) => _ = self.scalar_literal(scalar, 0),
            // An empty struct is declared with one `int`.
            (None, 0) => _ = self.code.push("0"),
            (None, count) => {
                for index in 0..count {
                    self.code.push(if index == 0 { "" } else { ", " });
                    self.zero(types.element(ty, index).unwrap_or(TypeId::I32))?;
                }
            }
        }
        self.code.push(")");
        Ok(Precedence::Postfix)
    }

    /// A vector, matrix, array or struct from its parts, which need not be constants.
    pub(super) fn composite(&mut self, ty: TypeId, parts: &[ValueId]) -> Printed<Precedence> {
        let Some(&first) = parts.first() else {
            return self.zero(ty);
        };
        let is_splat = ty.lanes().is_some()
            && self.module.ty(first).as_scalar().is_some()
            && parts.iter().all(|&part| part == first);
        self.ty(ty)?;
        self.call("", if is_splat { &parts[..1] } else { parts })
    }

    pub(super) fn scalar_literal(&mut self, scalar: Scalar, bits: u64) -> Precedence {
        let code = &mut self.code;
        let (start, signed) = (code.mark(), scalar.sign_extend(bits));
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        let length = if scalar.bits() == 64 { "l" } else { "" };
        match scalar {
            Scalar::Bool => _ = code.push(if bits == 0 { "false" } else { "true" }),
            // Infinities and NaNs have no literal, and compilers may flush a subnormal one.
            Scalar::F32 if single.is_normal() || single == 0.0 => _ = code.float(single),
            Scalar::F32 => _ = write!(code, "uintBitsToFloat({bits:#x}u)"),
            Scalar::F64 if double.is_normal() || double == 0.0 => _ = code.float(double).push("lf"),
            Scalar::F64 => {
                let (low, high) = (bits as u32, bits >> 32);
                _ = write!(code, "packDouble2x32(uvec2({low:#x}u, {high:#x}u))");
            }
            // The magnitude of the lowest integer is out of its type's range.
            Scalar::I32 if signed == i32::MIN.into() => _ = code.push("int(0x80000000u)"),
            Scalar::I64 if signed == i64::MIN => _ = code.push("int64_t(0x8000000000000000ul)"),
            _ if scalar.is_signed() => _ = code.integer(signed).push(length),
            _ if bits >= FIRST_HEXADECIMAL => _ = write!(code, "{bits:#x}u{length}"),
            _ => _ = code.integer(bits).push("u").push(length),
        }
        match code.continues_with(start, "-") {
            true => Precedence::Prefix,
            false => Precedence::Postfix,
        }
    }
}
