//! Makes each access to a coherent, volatile or aliased buffer a volatile access to scalars.
//!
//! From MSL 3.2 on the access is also `coherent(device)`. Metal has no volatile loads of matrices
//! or packed vectors.
//!
//! ```text
//! %v:vec2<u32> = load %p      %s = msl.reinterpret %p
//!                             %x = load (msl.volatile (access %s, 0u)) [volatile]
//!                             %y = load (msl.volatile (access %s, 1u)) [volatile]
//!                             %v = construct %x, %y
//! ```

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, Builder, DialectOp, InstFlags, InstId, Module, Op,
    TypeId, ValueId,
};
use orchil_core_transform::{Derived, Error};
use smallvec::SmallVec;

use super::needs::Needs;
use super::pointers::{addressable, component, variables_in};
use crate::dialect::{COHERENCE, COHERENT, LOAD_PACKED, STORE_PACKED, VOLATILE};

/// The op that gives a pointer its qualifiers.
type Qualifier = &'static DialectOp;

const SHARED: InstFlags = InstFlags::VOLATILE.union(InstFlags::COHERENT);

pub(super) fn run(module: &mut Module, needs: &Needs) -> Result<(), Error> {
    let qualifier = match needs.has(COHERENCE) {
        true => &COHERENT,
        false => &VOLATILE,
    };
    let buffers = variables_in(module, |space| space == AddressSpace::Storage).into_iter();
    let buffers = buffers.chain(module.dereferenced());
    let mut accesses: Vec<_> = buffers
        .flat_map(|var| shared_accesses(module, var))
        .collect();
    // An access to an array of buffers is reached from each of them.
    accesses.sort_unstable();
    accesses.dedup();
    for inst in accesses {
        split(module, inst, qualifier);
    }
    Ok(())
}

/// The instructions that use a resource which others may change, or must see changed.
pub(super) fn shared_accesses(module: &Module, var: ValueId) -> impl Iterator<Item = InstId> {
    let is_whole = is_shared(module.attributes(var));
    let users = match is_whole || module.may_have(SHARED) {
        true => Derived::of(module, var).uses,
        false => Vec::new(),
    };
    let is_chosen = move |&inst: &InstId| is_whole || module.flags(inst).intersects(SHARED);
    users.into_iter().map(|user| user.inst).filter(is_chosen)
}

/// Whether a variable, or any member of it, is coherent, volatile or aliased.
pub(super) fn is_shared(attributes: &Attributes) -> bool {
    let flags = AttributeFlags::COHERENT | AttributeFlags::VOLATILE | AttributeFlags::ALIASED;
    attributes.flags.intersects(flags) || attributes.members.iter().any(is_shared)
}

fn split(module: &mut Module, inst: InstId, qualifier: Qualifier) {
    let (op, operands) = (module.op(inst), module.operands_vec(inst));
    let mut b = Builder::before(module, inst);
    if let Some(result) = b.module.result(inst)
        && (op == Op::Load || op == Op::Dialect(&LOAD_PACKED))
    {
        let ty = b.ty(result);
        let value = load(&mut b, operands[0], ty, qualifier);
        module.replace_inst(inst, value);
    } else if op == Op::Store || op == Op::Dialect(&STORE_PACKED) {
        store(&mut b, operands[0], operands[1], qualifier);
        module.destroy(inst);
    }
}

/// A pointer to a column of a matrix, or to a component of a vector.
fn part(b: &mut Builder<'_>, pointer: ValueId, ty: TypeId, index: u32) -> ValueId {
    let index = b.value(index);
    match ty.lanes() {
        Some(_) => component(b, pointer, index),
        None => b.access(pointer, [index]),
    }
}

fn volatile(b: &mut Builder<'_>, pointer: ValueId, qualifier: Qualifier) -> ValueId {
    let pointer = addressable(b, pointer);
    b.typed(Op::Dialect(qualifier), b.ty(pointer), &[pointer])
}

fn load(b: &mut Builder<'_>, pointer: ValueId, ty: TypeId, qualifier: Qualifier) -> ValueId {
    let types = &b.module.types;
    let (Some(count), Some(element)) = (types.element_count(ty), types.element(ty, 0)) else {
        let pointer = volatile(b, pointer, qualifier);
        let inst = b.effect(Op::Load, &[pointer]);
        b.module.set_flags(inst, InstFlags::VOLATILE);
        return b.module.add_result(inst, ty);
    };
    let mut parts = SmallVec::<[ValueId; 4]>::new();
    for index in 0..count {
        let part = part(b, pointer, ty, index);
        parts.push(load(b, part, element, qualifier));
    }
    b.construct(ty, &parts)
}

fn store(b: &mut Builder<'_>, pointer: ValueId, value: ValueId, qualifier: Qualifier) {
    let ty = b.ty(value);
    let Some(count) = b.module.types.element_count(ty) else {
        let pointer = volatile(b, pointer, qualifier);
        let inst = b.store(pointer, value);
        return b.module.set_flags(inst, InstFlags::VOLATILE);
    };
    for index in 0..count {
        let (part, value) = (part(b, pointer, ty, index), b.access(value, [index]));
        store(b, part, value, qualifier);
    }
}
