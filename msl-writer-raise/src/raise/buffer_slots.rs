//! Leaves exactly one variable for each buffer slot, as the parameters of an entry point need.
//!
//! An array of buffers becomes one variable for each element. Of several variables at one slot, one
//! stays and the others become views of it.
//!
//! ```text
//! %lights:array<Light, 2> @binding(0, 3)      %lights_0:Light @binding(0, 3)
//!                                             %lights_1:Light @binding(0, 4)
//!
//! %p = access %lights, %i, 0u                 %light = msl.pick %i, %lights_0, %lights_1
//!                                             %p = access %light, 0u
//! ```

use orchil_core_ir::{AddressSpace, AttributeFlags, Builder, Module, Op, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::SlotClass;

use super::argument_buffers::is_member;
use super::bindings::slot_class;
use super::flat_arrays::{dimensions, flat_index};
use super::pointers::{pointer_like, variables_in, view_at_each_use};
use super::volatile_buffers::is_shared;
use crate::dialect::PICK;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for var in variables_in(module, AddressSpace::is_buffer) {
        if module.types.as_array(module.content_ty(var)).is_some() && !is_member(module, var) {
            split_array(module, var)?;
        }
    }
    let takes_buffer_slot = |&var: &ValueId| slot_class(module, var) == Some(SlotClass::Buffer);
    let mut vars: Vec<ValueId> = module.module_vars().filter(takes_buffer_slot).collect();
    let slot = |var: &ValueId| Some((is_member(module, *var), module.attributes(*var).binding?));
    vars.retain(|var| slot(var).is_some());
    vars.sort_by_key(slot);
    let slots = vars.chunk_by(|a, b| slot(a) == slot(b));
    let shared: Vec<&[ValueId]> = slots.filter(|vars| vars.len() > 1).collect();
    shared
        .iter()
        .try_for_each(|vars| merge_aliases(module, vars))
}

fn split_array(module: &mut Module, var: ValueId) -> Result<(), Error> {
    let lengths = dimensions(&module.types, module.content_ty(var));
    let buffer = module.types.innermost(module.content_ty(var));
    let Some(declaration) = module.def(var) else {
        return Ok(());
    };

    let ty = pointer_like(module, var, buffer);
    let name = module.name(var).cloned().unwrap_or("buffer".into());
    let mut b = Builder::before(module, declaration);
    let mut elements = Vec::new();
    for index in 0..lengths.iter().product() {
        let element = b.typed(Op::Var, ty, &[]);
        let mut attributes = b.module.attributes(var).clone();
        if let Some(place) = &mut attributes.binding {
            place.binding += index;
        }
        b.module.set_attributes(element, attributes);
        elements.push(b.named(format!("{name}_{index}"), element));
    }

    // After `buffer_layouts`, every use of an array is a single access with all of its indices.
    for user in module.uses_vec(var) {
        let operands = module.operands_vec(user.inst);
        let Some((outer, inner)) = operands[1..].split_at_checked(lengths.len()) else {
            let feature = "using an array of buffers as a whole";
            return Err(Error::unsupported(feature, "index it first").at(module, user.inst));
        };
        let mut b = Builder::before(module, user.inst);
        let index = flat_index(&mut b, outer, &lengths);
        let element = match b.module.constant_u32(index) {
            Some(index) => elements[(index as usize).min(elements.len() - 1)],
            None => b.op(Op::Dialect(&PICK), &[&[index], &elements[..]].concat()),
        };
        module.set_operands(user.inst, &[&[element], inner].concat());
    }
    module.destroy(declaration);
    Ok(())
}

fn merge_aliases(module: &mut Module, vars: &[ValueId]) -> Result<(), Error> {
    let can_write = |var| module.pointer(var).is_some_and(|it| it.access.can_write());
    let writer = vars.iter().copied().find(|&var| can_write(var));
    let owner = writer.unwrap_or(vars[0]);
    // C++ may assume that places of different types do not overlap, but keeps volatile accesses in
    // order. A coherent or volatile alias also makes the others volatile.
    if writer.is_some() || vars.iter().any(|&var| is_shared(module.attributes(var))) {
        for &var in vars {
            module.attributes_mut(var).flags |= AttributeFlags::VOLATILE;
        }
    }
    // In an argument buffer they become views of their member, later on.
    if is_member(module, owner) {
        return Ok(());
    }
    let space = |module: &Module, var| module.pointer(var).map(|pointer| pointer.space);
    for &alias in vars.iter().filter(|&&var| var != owner) {
        if space(module, alias) != space(module, owner) {
            return Err(Error::unsupported(
                "buffers of different kinds at one binding",
                "give each a binding of its own",
            )
            .at(module, alias));
        }
        let ty = module.ty(alias);
        if ty == module.ty(owner) {
            module.replace_all_uses(alias, owner);
        }
        view_at_each_use(module, alias, owner, ty);
        if let Some(declaration) = module.def(alias) {
            module.destroy(declaration);
        }
    }
    Ok(())
}
