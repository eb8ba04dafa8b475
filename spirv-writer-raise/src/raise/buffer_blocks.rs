//! Makes each buffer a struct that is part of no other, since only that can be a `Block`.
//!
//! ```text
//! %data:ptr<storage, array<u32, stride 4>> = var        %data:ptr<storage, data_block> = var
//! %n:u32 = array_length %data                      =>   %1 = access %data, 0u
//!                                                       %n:u32 = array_length %1
//! ```
//!
//! What lies at an address counts as a buffer too.
//!
//! The operand of `array_length` also becomes an access to a member, as SPIR-V asks the struct.

use orchil_core_ir::{
    Builder, Member, Module, Opcode, Pointer, SideTable, Struct, Type, TypeId, Types, ValueId,
};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    // Workgroup memory has a layout only in a block.
    let is_block = |p: &Pointer| p.space.is_buffer() || module.types.plain(p.pointee) != p.pointee;
    let as_buffer = |var| Some((var, module.pointer(var).filter(is_block)?));
    let roots = module.module_vars().chain(module.dereferenced());
    let buffers: Vec<_> = roots.filter_map(as_buffer).collect();
    if buffers.is_empty() {
        return Ok(());
    }
    let is_nested = nested_types(&module.types, &buffers);
    for (var, pointer) in buffers {
        let content = content(&module.types, pointer.pointee);
        if module.types.as_struct(content).is_none() {
            wrap(module, var, pointer, content)?;
        } else if is_nested[content] {
            rename(module, var, content);
        }
    }
    for inst in module.find_codes(&[Opcode::ArrayLength]) {
        let array = module.operand(inst, 0);
        let member = as_member_access(&mut Builder::before(module, inst), array);
        module.set_operand(inst, 0, member);
    }
    Ok(())
}

/// What one buffer holds. An array of descriptors has no stride.
fn content(types: &Types, mut ty: TypeId) -> TypeId {
    while let Some(array) = types.as_array(ty).filter(|array| array.stride.is_none()) {
        ty = array.element;
    }
    ty
}

/// The types that are found within a buffer's content.
fn nested_types(types: &Types, buffers: &[(ValueId, Pointer)]) -> SideTable<TypeId, bool> {
    let mut is_nested = SideTable::new();
    let contents = buffers.iter().map(|(_, p)| content(types, p.pointee));
    let mut pending: Vec<TypeId> = contents.collect();
    pending.sort_unstable();
    pending.dedup();
    while let Some(ty) = pending.pop() {
        let parts = types.parts(ty);
        pending.extend(parts.filter(|&part| !std::mem::replace(&mut is_nested[part], true)));
    }
    is_nested
}

fn wrap(module: &mut Module, var: ValueId, pointer: Pointer, content: TypeId) -> Result<(), Error> {
    let name = module.name(var).cloned().unwrap_or("buffer".into());
    if content != pointer.pointee {
        let feature = format!("the array of buffers `{name}`, whose elements are not structs,");
        return Err(Error::unsupported(feature, "wrap them in a struct").at(module, var));
    }
    let members = vec![Member::new("content", content).at(0)];
    let pointee = module
        .types
        .structure(Some(format!("{name}_block").into()), members);
    let ty = module
        .types
        .intern(Type::Pointer(Pointer { pointee, ..pointer }));
    module.set_ty(var, ty);
    for user in module.uses_vec(var) {
        let member = Builder::before(module, user.inst).access(var, [0u32]);
        module.set_operand(user.inst, user.index, member);
    }
    Ok(())
}

/// Gives a buffer a struct of its own, which differs from `shared` in name alone.
fn rename(module: &mut Module, var: ValueId, shared: TypeId) {
    let Some(Struct { name, members }) = module.types.as_struct(shared).map(|s| Struct::clone(s))
    else {
        return;
    };
    let name = format!("{}_block", name.as_deref().unwrap_or("buffer"));
    let own = module.types.structure(Some(name.into()), members);

    let mut pending = vec![var];
    while let Some(value) = pending.pop() {
        let Some(pointer) = module.pointer(value) else {
            continue;
        };
        if content(&module.types, pointer.pointee) == shared {
            let ty = module.ty(value);
            let ty = with_struct(&mut module.types, ty, own);
            module.set_ty(value, ty);
            pending.extend(
                module
                    .uses(value)
                    .filter_map(|user| module.result(user.inst)),
            );
        }
    }
}

/// The type with `own` in place of the outermost struct.
fn with_struct(types: &mut Types, ty: TypeId, own: TypeId) -> TypeId {
    match types.as_struct(ty) {
        Some(_) => own,
        None => types.map_parts(ty, |types, part| with_struct(types, part, own)),
    }
}

/// The same pointer, as an access with one index.
fn as_member_access(b: &mut Builder<'_>, mut pointer: ValueId) -> ValueId {
    while let Some(step) = b.module.def(pointer) {
        match *b.module.operands_vec(step) {
            [base] => pointer = base,
            [base, ref outer @ .., member] if !outer.is_empty() => {
                b.flags = b.module.flags(step);
                let buffer = b.access(base, outer.iter().copied());
                return b.access(buffer, [member]);
            }
            _ => break,
        }
    }
    pointer
}
