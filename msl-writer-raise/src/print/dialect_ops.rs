//! The dialect's ops, each in the syntax that its row of the table names.

use orchil_core_ir::{DialectOp, Scalar, Semantics, TypeId, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::text::{Precedence, Syntax as _};

use super::{Printed, Printer};
use crate::dialect::{Spelling, Syntax, spelling};

const MEMORY_FLAGS: [(Semantics, &str); 3] = [
    (Semantics::BUFFER, "mem_flags::mem_device"),
    (Semantics::WORKGROUP, "mem_flags::mem_threadgroup"),
    (Semantics::IMAGE, "mem_flags::mem_texture"),
];

impl Printer<'_> {
    /// Prints an op whose result has type `ty`.
    pub(super) fn dialect(&mut self, op: &DialectOp, ty: TypeId, operands: &[ValueId]) -> Printed {
        let &Spelling { name, syntax, .. } = spelling(op).ok_or_else(|| {
            let feature = format!("the operation `{}`", op.info.name);
            Error::unsupported(feature, "it belongs to another dialect")
        })?;
        match syntax {
            Syntax::Function => self.call(name, operands),
            Syntax::Atomic(orders) => {
                self.open_call(name, operands)?;
                for _ in 0..orders {
                    self.code.push(", memory_order_relaxed");
                }
                self.close()
            }
            Syntax::Method => {
                self.operand(operands[0], Precedence::Postfix)?;
                self.code.push(".");
                self.open_call(name, &operands[1..])?;
                self.close()
            }
            Syntax::Member(text) => {
                self.operand(operands[0], Precedence::Postfix)?;
                self.code.push(".").push(text);
                Ok(Precedence::Comparison)
            }
            Syntax::RayTracing => {
                self.code.push("raytracing::");
                self.call(name, operands)
            }
            Syntax::Cast(qualifiers) => {
                self.code.push("*reinterpret_cast<").push(qualifiers);
                self.address_type(ty)?;
                self.open_call(">", operands)?;
                self.code.push(")");
                Ok(Precedence::Prefix)
            }
            Syntax::Pick => self.pick(ty, operands[0], &operands[1..]),
            Syntax::Lane => {
                self.operand(operands[0], Precedence::Postfix)?;
                self.indices(TypeId::vector(Scalar::F32, 4), &operands[1..])?;
                Ok(Precedence::Postfix)
            }
            Syntax::ScalarAt => {
                self.code.push("reinterpret_cast<");
                self.address_type(ty)?;
                self.open_call(">", &operands[..1])?;
                self.code.push(")[");
                self.value(operands[1])?;
                self.code.push("]");
                Ok(Precedence::Postfix)
            }
            Syntax::Name => {
                self.code.push(name);
                Ok(Precedence::Postfix)
            }
            Syntax::Unpack => self.construct(ty, operands),
            Syntax::StorePacked => {
                self.operand(operands[0], Precedence::Prefix)?;
                self.code.push(" = packed_");
                self.construct(self.module.ty(operands[1]), &operands[1..])
            }
            Syntax::Component => {
                let channel = self.module.constant_u32(operands[0]).unwrap_or(0);
                let letter = ["x", "y", "z", "w"][channel as usize % 4];
                self.code.push("component::").push(letter);
                Ok(Precedence::Postfix)
            }
            Syntax::Ballot => {
                self.code.push("ulong(simd_vote::vote_t(");
                self.call(name, operands)?;
                self.code.push(")");
                self.close()
            }
            Syntax::Barrier => {
                self.code.push(name).push("(");
                self.memory_flags(operands[0]);
                self.close()
            }
            Syntax::Fence(scope) => {
                self.code.push("atomic_thread_fence(");
                self.memory_flags(operands[0]);
                self.code.push(", memory_order_seq_cst, ").push(scope);
                self.close()
            }
        }
    }

    /// Prints `function(`, and arguments of which the pointers are addresses.
    fn open_call(&mut self, function: &str, arguments: &[ValueId]) -> Result<(), Error> {
        self.code.push(function).push("(");
        self.addresses(arguments)
    }

    fn addresses(&mut self, values: &[ValueId]) -> Result<(), Error> {
        for (index, &value) in values.iter().enumerate() {
            self.code.push(if index == 0 { "" } else { ", " });
            match self.module.pointer(value) {
                Some(_) => self.address(value)?,
                None => self.value(value)?,
            }
        }
        Ok(())
    }

    fn address(&mut self, place: ValueId) -> Result<(), Error> {
        let start = self.code.mark();
        self.operand(place, Precedence::Prefix)?;
        if !self.code.remove(start, "*") {
            self.code.insert(start, "&");
        }
        Ok(())
    }

    /// Prints a pointer's type with `*`, where it would otherwise be a reference.
    fn address_type(&mut self, ty: TypeId) -> Result<(), Error> {
        match self.module.types.as_pointer(ty) {
            Some(pointer) => self.qualified(pointer, "*"),
            None => self.ty(ty),
        }
    }

    fn pick(&mut self, ty: TypeId, index: ValueId, choices: &[ValueId]) -> Printed {
        self.code.push("*array<");
        self.address_type(ty)?;
        self.code.push(", ").integer(choices.len()).push(">{");
        self.addresses(choices)?;
        self.code.push("}[");
        self.value(index)?;
        self.code.push("]");
        Ok(Precedence::Prefix)
    }

    /// Prints a constant that holds the bits of [`Semantics`].
    fn memory_flags(&mut self, constant: ValueId) {
        let bits = self.module.constant_u32(constant).unwrap_or(0);
        let memory = Semantics::from_bits_truncate(bits as u8);
        let mut separator = "";
        for (_, flag) in MEMORY_FLAGS.iter().filter(|row| memory.contains(row.0)) {
            let before = std::mem::replace(&mut separator, " | ");
            self.code.push(before).push(flag);
        }
        if separator.is_empty() {
            self.code.push("mem_flags::mem_none");
        }
    }
}
