//! The dialect's ops, each in the syntax that its row of the table names.

use orchil_core_ir::{AddressSpace, DialectOp, ImageUsage, Scalar, Semantics, TypeId, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::text::{Precedence, Syntax as _};

use super::{Printed, Printer};
use crate::dialect::{Spelling, Syntax, spelling};

const MEMORY_FLAGS: [(Semantics, &str); 4] = [
    (Semantics::BUFFER, "mem_flags::mem_device"),
    (Semantics::WORKGROUP, "mem_flags::mem_threadgroup"),
    (Semantics::IMAGE, "mem_flags::mem_texture"),
    (Semantics::OUTPUT, "mem_flags::mem_object_data"),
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
            Syntax::FromAddress => self.pointer_cast("", ty, operands),
            Syntax::Cast(qualifiers) => self.pointer_cast(qualifiers, ty, operands),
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
            Syntax::Resolve => self.resolve(ty, operands[0]),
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

    fn pointer_cast(&mut self, qualifiers: &str, ty: TypeId, operands: &[ValueId]) -> Printed {
        self.code.push("*reinterpret_cast<").push(qualifiers);
        self.address_type(ty)?;
        self.open_call(">", operands)?;
        self.code.push(")");
        Ok(Precedence::Prefix)
    }

    fn resolve(&mut self, ty: TypeId, member: ValueId) -> Printed {
        let types = &self.module.types;
        let handle = (types.as_pointer(ty)).filter(|it| it.space == AddressSpace::Handle);
        let Some(handle) = handle.map(|it| it.pointee) else {
            self.code.push("*");
            self.operand(member, Precedence::Prefix)?;
            return Ok(Precedence::Prefix);
        };
        // The buffer is constant and `fence` is not, so it needs a copy of the texture.
        if (types.as_image(handle)).is_some_and(|it| it.usage == ImageUsage::ReadWrite) {
            return self.construct(handle, &[member]);
        }
        self.operand(member, Precedence::Postfix)?;
        Ok(Precedence::Postfix)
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
