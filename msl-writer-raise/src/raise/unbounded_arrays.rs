//! Gives a length to each array of resources that has none, since every element needs a slot.
//! An array in an argument buffer stays unbounded, unless the user gives a length.
//!
//! ```text
//! %maps:ptr<handle, array<sampler>> = var      %maps:ptr<handle, array<sampler, 16>> = var
//! ```

use orchil_core_ir::{Array, Extent, Module, Op, Type, TypeId};
use orchil_core_transform::bindings::resource_name;
use orchil_core_transform::{Derived, Error};

use super::argument_buffers::is_member;
use super::pointers::pointer_like;

pub(super) fn run(module: &mut Module, length: Option<u32>) -> Result<(), Error> {
    let unbounded = |var| {
        let array = module.types.as_array(module.content_ty(var))?;
        let stays_open = length.is_none() && is_member(module, var);
        (array.length == Extent::Open && !stays_open).then_some((var, array))
    };
    let arrays: Vec<_> = module.module_vars().filter_map(unbounded).collect();
    for (var, array) in arrays {
        let Some(length) = length.filter(|&length| length > 0) else {
            let (name, place) = (resource_name(module, var), module.attributes(var).binding);
            let which = match name.is_empty() {
                true => format!("at {}", place.unwrap_or_default()),
                false => format!("`{}`", name.escape_debug()),
            };
            return Err(Error::unsupported(
                format!("the unbounded array of resources {which}"),
                "it needs MSL 3.0 and argument buffers of tier 2, or else the option `unbounded-array-length`",
            )
            .at(module, var));
        };
        let (derived, open) = (Derived::of(module, var), module.ty(var));
        for user in derived.uses {
            if module.op(user.inst) == Op::ArrayLength
                && module.ty(module.operand(user.inst, 0)) == open
            {
                let length = module.number(TypeId::U32, length.into());
                module.replace_inst(user.inst, length);
            }
        }
        let length = Extent::Fixed(length);
        let bounded = module.types.intern(Type::Array(Array { length, ..array }));
        let ty = pointer_like(module, var, bounded);
        for value in derived.values {
            if module.ty(value) == open {
                module.set_ty(value, ty);
            }
        }
    }
    Ok(())
}
