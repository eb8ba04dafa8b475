//! Loads, stores and the pointers that they go through.

use orchil_core_ir::{AddressSpace, InstFlags, Op as Ir, Pointer, TypeId, ValueId};
use spirv::MemoryAccess;

use super::ids::Meaning;
use super::qualifiers::{make_coherent, pass_on_non_uniform};
use super::words::Instruction;
use super::{Parser, addresses, held_handles};
use crate::error::{Error, Result};

#[inline]
pub(super) fn load(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let pointer = p.pointer(instruction.id()?)?;
    apply_memory_operands(p, pointer, instruction)?;
    let value = match p.b.module.types.is_data(ty) {
        true => p.b.append(Ir::Load, ty, [pointer]),
        // A variable that holds a handle has been replaced by the handle.
        false if p.b.module.pointer(pointer).is_none() => pointer,
        false => p.infer(Ir::Load, &[pointer])?,
    };
    pass_on_non_uniform(p, pointer);
    Ok(value)
}

#[inline]
pub(super) fn store(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let (target, value) = (instruction.id()?, p.operand(instruction)?);
    if let Meaning::Holder(held) = p.ids.meaning(target) {
        return held_handles::store(p, target, held, value);
    }
    let (pointer, value) = (p.pointer(target)?, p.as_data(value)?);
    apply_memory_operands(p, pointer, instruction)?;
    p.b.store(pointer, value);
    Ok(())
}

/// `OpCopyMemory`. One set of memory operands is for both pointers; a second is for the source.
pub(super) fn copy(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let (target, source) = (p.pointer(instruction.id()?)?, instruction.id()?);
    let mut shared = *instruction;
    apply_memory_operands(p, target, instruction)?;
    let store_flags = std::mem::take(&mut p.b.flags);
    let source = p.pointer(source)?;
    let for_source = if instruction.operands.is_empty() {
        &mut shared
    } else {
        instruction
    };
    apply_memory_operands(p, source, for_source)?;
    let value = p.infer(Ir::Load, &[source])?;
    p.b.flags = store_flags;
    p.b.store(target, value);
    Ok(())
}

/// Takes one set of memory operands, if there is one, and sets the builder's flags by it and by the
/// pointer's variable.
#[inline]
pub(super) fn apply_memory_operands(
    p: &mut Parser<'_>,
    pointer: ValueId,
    instruction: &mut Instruction<'_>,
) -> Result<()> {
    if p.variables.volatile[pointer] {
        p.b.flags |= InstFlags::VOLATILE;
    }
    match instruction
        .optional_word()
        .map(MemoryAccess::from_bits_retain)
    {
        Some(access) => apply_memory_access(p, pointer, access, instruction),
        None => Ok(()),
    }
}

#[cold]
fn apply_memory_access(
    p: &mut Parser<'_>,
    pointer: ValueId,
    access: MemoryAccess,
    instruction: &mut Instruction<'_>,
) -> Result<()> {
    let scoped = MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE;
    // An alignment matters only to a physical pointer, and `Nontemporal` is a hint for caches.
    let harmless = MemoryAccess::ALIGNED | MemoryAccess::NONTEMPORAL;
    let unknown =
        access - scoped - harmless - MemoryAccess::VOLATILE - MemoryAccess::NON_PRIVATE_POINTER;
    if !unknown.is_empty() {
        let feature = format!("the memory operands {:#x}", unknown.bits());
        return Err(Error::unsupported(feature));
    }
    let space = p.b.module.space(pointer);
    if access.contains(MemoryAccess::ALIGNED) {
        let bytes = instruction.word()?;
        if space == Some(AddressSpace::Physical) {
            addresses::promise_alignment(p, pointer, bytes);
        }
    }
    // A coherent access has the widest scope, so the one that is named adds nothing.
    for _ in (access & scoped).iter() {
        instruction.word()?;
    }
    if access.contains(MemoryAccess::VOLATILE) {
        p.b.flags |= InstFlags::VOLATILE;
    }
    // The other memory that invocations share is always coherent.
    let is_in_buffer = matches!(space, Some(AddressSpace::Storage | AddressSpace::Physical));
    if is_in_buffer && access.intersects(scoped | MemoryAccess::NON_PRIVATE_POINTER) {
        make_coherent(p, pointer);
    }
    Ok(())
}

pub(super) fn access_chain(
    p: &mut Parser<'_>,
    _: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    p.with_operands(instruction, |p, operands| match *operands {
        [base, index] if let Some(pointer) = step(p, base, index) => Ok(pointer),
        _ => access(p, operands),
    })
}

/// Does what [`access`] does for one index, unless there is a qualifier to pass on or a fault.
#[inline]
fn step(p: &mut Parser<'_>, base: ValueId, index: ValueId) -> Option<ValueId> {
    let module = &mut *p.b.module;
    if !p.short_paths
        || module.may_have(InstFlags::NON_UNIFORM)
        || !p.b.flags.is_empty()
        || p.variables.volatile[base]
    {
        return None;
    }
    let Pointer {
        space,
        pointee,
        access,
    } = module.pointer(base)?;
    let part = module
        .types
        .element(pointee, module.constant_u32(index).unwrap_or(u32::MAX))?;
    let ty = module.types.pointer_with(space, part, access);
    Some(p.b.append(Ir::Access, ty, [base, index]))
}

/// A pointer, given a base and indices.
pub(super) fn access(p: &mut Parser<'_>, operands: &[ValueId]) -> Result<ValueId> {
    let module = &*p.b.module;
    let Some((&base, indices)) = operands
        .split_first()
        .filter(|(base, _)| module.pointer(**base).is_some())
    else {
        return Err(Error::invalid(
            "the base of an access chain must be a pointer",
        ));
    };
    let is_non_uniform = |&index: &ValueId| {
        module
            .def(index)
            .is_some_and(|inst| module.flags(inst).contains(InstFlags::NON_UNIFORM))
    };
    if module.may_have(InstFlags::NON_UNIFORM) && indices.iter().any(is_non_uniform) {
        p.b.flags |= InstFlags::NON_UNIFORM;
    }
    pass_on_non_uniform(p, base);
    if indices.is_empty() {
        return Ok(base);
    }
    let pointer = p.infer(Ir::Access, operands)?;
    if p.variables.volatile[base] {
        p.variables.volatile[pointer] = true;
    }
    Ok(pointer)
}

pub(super) fn array_length(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let buffer = p.operand(instruction)?;
    let member = p.b.value(instruction.word()?);
    let array = access(p, &[buffer, member])?;
    let length = p.infer(Ir::ArrayLength, &[array])?;
    Ok(p.coerce(length, ty))
}
