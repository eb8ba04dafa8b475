//! Literals.
//!
//! Those of `f32` and `i32` have no suffix, as people write them. That makes them abstract, which
//! changes nothing: the `constant_expressions` pass leaves no arithmetic on literals alone.

use half::f16;
use orchil_core_ir::{Constant, Scalar, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::text::{Precedence, Syntax};

use super::{Printed, Printer};

/// An array or struct with more scalars than this gets a `const`, even if it has only one use.
const MAX_INLINE_SCALARS: u64 = 16;

/// An abstract literal is rounded twice, to 64 bits and then to 32. The shortest digits of these
/// two magnitudes do not survive that: the first comes out as its neighbour, and the second
/// overflows.
const MISREAD: [u32; 2] = [0x15ae_43fd, f32::MAX.to_bits()];

impl Printer<'_> {
    /// Declares the arrays and structs that are large or that several instructions use.
    pub(super) fn constant_declarations(&mut self) -> Result<(), Error> {
        let module = self.module;
        for &value in module.constants() {
            let ty = module.ty(value);
            let is_small = module.types.scalar_count(ty) <= MAX_INLINE_SCALARS;
            if ty.is_numeric()
                || module.is_zero(value)
                || !module.is_used(value)
                || (is_small && module.single_use(value).is_some())
            {
                continue;
            }
            let name = self.code.names.claim_global("table");
            self.code.paragraph().push("const ").push(&name).push(" = ");
            self.literal(value)?;
            self.code.push(";\n");
            self.named_constants.insert(value, name);
        }
        Ok(())
    }

    pub(super) fn named_or_literal(&mut self, value: ValueId) -> Printed {
        match self.named_constants.get(&value) {
            Some(name) => _ = self.code.push(name),
            None => return self.literal(value),
        }
        Ok(Precedence::Postfix)
    }

    fn literal(&mut self, value: ValueId) -> Printed {
        let ty = self.module.ty(value);
        let parts = match (self.module.constant(value), ty.lanes()) {
            (Some(Constant::Scalar(bits)), Some(lanes)) => {
                return Ok(self.scalar(lanes.scalar, bits));
            }
            (Some(Constant::Composite(parts)), Some(_))
                if parts.iter().all(|&it| it == parts[0]) =>
            {
                &parts[..1]
            }
            (Some(Constant::Composite(parts)), _) => parts,
            (_, Some(lanes)) => {
                self.ty(ty)?;
                self.code.push("(");
                self.scalar(lanes.scalar, 0);
                self.code.push(")");
                return Ok(Precedence::Postfix);
            }
            _ => &[],
        };
        self.ty(ty)?;
        self.call("", parts)
    }

    fn scalar(&mut self, scalar: Scalar, bits: u64) -> Precedence {
        let code = &mut self.code;
        let start = code.mark();
        match (scalar, f32::from_bits(bits as u32)) {
            (Scalar::Bool, _) => code.push(if bits == 0 { "false" } else { "true" }),
            (Scalar::I32, _) => code.integer(scalar.sign_extend(bits)),
            (Scalar::F16, _) => code.float(f16::from_bits(bits as u16).to_f32()).push("h"),
            (Scalar::F32, number) if MISREAD.contains(&number.abs().to_bits()) => {
                code.float(f64::from(number))
            }
            (Scalar::F32, number) => code.float(number),
            _ => code.integer(bits).push("u"),
        };
        match code.continues_with(start, "-") {
            true => Precedence::Prefix,
            false => Precedence::Postfix,
        }
    }
}
