//! Variable pointers: wherever SPIR-V treats a pointer as data, its code takes its place.

use orchil_core_ir::{AddressSpace, Op as Ir, Scalar, TypeId, ValueId};
use spirv::{Decoration, Op};

use super::ids::Meaning;
use super::words::{Id, Instruction};
use super::{Parser, Values, addresses, memory, refusals, variables};
use crate::dialect::{CODE, DECODE, ENCODE, ENCODE_ELEMENT, LAST_INDEX, known_code};
use crate::error::{Error, Result};

fn may_vary(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Storage | AddressSpace::Workgroup)
}

impl Parser<'_> {
    /// Data as it is, or the code of a pointer.
    #[inline]
    pub(super) fn as_data(&mut self, value: ValueId) -> Result<ValueId> {
        match self.is_data(value) {
            true => Ok(value),
            false => self.encode(value),
        }
    }

    #[cold]
    fn encode(&mut self, value: ValueId) -> Result<ValueId> {
        let module = &*self.b.module;
        match (known_code(module, value), module.pointer(value)) {
            (Some(code), _) => Ok(code),
            (_, Some(pointer)) if may_vary(pointer.space) => {
                Ok(self.b.typed(Ir::Dialect(&ENCODE), CODE, &[value]))
            }
            _ => Err(refusals::unresolved_root()),
        }
    }

    /// Defines a result whose declared type is `ty`. If that is a pointer, `value` may be its code
    /// or its address.
    #[inline]
    pub(super) fn define_result(&mut self, ty: Id, id: Id, mut value: ValueId) -> Result<()> {
        if self.ty(value) == TypeId::ADDRESS
            && matches!(self.ids.meaning(ty), Meaning::AddressType(_))
        {
            return addresses::define(self, ty, id, value);
        }
        if self.ty(value) == CODE {
            value = self.decode(ty, value)?;
        }
        if self.variables.has_pointer_strides {
            self.note_stride(ty, id);
        }
        self.define(id, value)
    }

    #[cold]
    fn note_stride(&mut self, ty: Id, id: Id) {
        if let Meaning::PointerType(..) = self.ids.meaning(ty)
            && let Some(stride) = self.decoration(ty, Decoration::ArrayStride)
        {
            self.variables.pointer_strides.insert(id, stride);
        }
    }

    /// The pointer of type `ty` that a code stands for. If `ty` is no pointer, this is no code.
    #[cold]
    fn decode(&mut self, ty: Id, code: ValueId) -> Result<ValueId> {
        let Meaning::PointerType(class, pointee) = self.ids.meaning(ty) else {
            return Ok(code);
        };
        let space = variables::address_space(class)?;
        if !may_vary(space) {
            return Err(refusals::unresolved_root());
        }
        let pointee = match space {
            AddressSpace::Storage => self.declared_type(pointee)?.ty,
            _ => self.value_type(pointee)?,
        };
        let pointer = self.b.module.types.pointer(space, pointee);
        Ok(self.b.typed(Ir::Dialect(&DECODE), pointer, &[code]))
    }
}

/// `OpPtrAccessChain`: its base is an element of an array, and its first index steps along that.
pub(super) fn offset_access_chain(
    p: &mut Parser<'_>,
    instruction: &mut Instruction<'_>,
) -> Result<()> {
    if let Some(base) = addresses::base_of(p, instruction) {
        return addresses::access_chain(p, base, instruction);
    }
    let (ty, id, base_id) = (instruction.id()?, instruction.id()?, instruction.id()?);
    let (mut base, step) = (p.value(base_id)?, p.operand(instruction)?);
    if !p.b.module.is_zero(step) {
        let code = element_code(p, base_id)?;
        let step = p.coerce(step, TypeId::U32);
        let index = p.b.access(code, [LAST_INDEX]);
        let index = p.b.add(index, step);
        let code = p.b.insert(code, index, [LAST_INDEX]);
        base = p.b.typed(Ir::Dialect(&DECODE), p.ty(base), &[code]);
    }
    let mut operands = Values::from_slice(&[base]);
    p.append_operands(instruction, &mut operands)?;
    p.b.flags = p.ids.get(id).flags;
    let pointer = memory::access(p, &operands)?;
    p.define_result(ty, id, pointer)
}

/// The code of a pointer that arithmetic is done on. The stride is that of its declared type.
fn element_code(p: &mut Parser<'_>, id: Id) -> Result<ValueId> {
    let pointer = p.value(id)?;
    if !p
        .b
        .module
        .pointer(pointer)
        .is_some_and(|pointer| may_vary(pointer.space))
    {
        return Err(refusals::unresolved_root());
    }
    let stride = p.variables.pointer_strides.get(&id).copied();
    let stride = p.b.value(stride.unwrap_or(0));
    Ok(p.b.typed(Ir::Dialect(&ENCODE_ELEMENT), CODE, &[pointer, stride]))
}

/// `OpPtrEqual` and `OpPtrNotEqual`.
pub(super) fn compare(
    p: &mut Parser<'_>,
    _: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let mut code = || {
        p.operand(instruction)
            .and_then(|pointer| p.as_data(pointer))
    };
    let codes = [code()?, code()?];
    let (op, fold) = match instruction.op {
        Op::PtrEqual => (Ir::Eq, Ir::All),
        _ => (Ir::Ne, Ir::Any),
    };
    let lanes = p.infer(op, &codes)?;
    p.infer(fold, &[lanes])
}

/// `OpPtrDiff`: how many elements lie between two pointers into one array.
pub(super) fn difference(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    if !ty.as_scalar().is_some_and(Scalar::is_integer) {
        return Err(Error::invalid("the result must be an integer"));
    }
    let codes = [
        element_code(p, instruction.id()?)?,
        element_code(p, instruction.id()?)?,
    ];
    let [first, second] = codes.map(|code| p.b.access(code, [LAST_INDEX]));
    let difference = p.b.sub(first, second);
    let difference = p.coerce(difference, TypeId::I32);
    Ok(p.coerce(difference, ty))
}
