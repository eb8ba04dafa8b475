//! Gives a length to each array of resources that has none, for targets where every element needs
//! a slot.
//!
//! ```text
//! %maps:ptr<handle, array<sampler>> = var   =>   %maps:ptr<handle, array<sampler, 16>> = var
//! ```

use orchil_core_ir::{Array, Extent, Module, Op, Type, TypeId, ValueId};

use crate::bindings::resource_name;
use crate::{Derived, Error};

/// Leaves no open array of resources. Without a `length` it refuses them, in the name of `api`.
pub fn bound_resource_arrays(
    module: &mut Module,
    length: Option<u32>,
    api: &str,
) -> Result<(), Error> {
    let advice = || {
        format!("each element needs a slot in {api}, so set the option `unbounded-array-length`")
    };
    bound_chosen_arrays(module, length, |_, _| true, advice)
}

/// Does the same to the arrays that `is_chosen` picks, and refuses them with `advice`.
pub fn bound_chosen_arrays(
    module: &mut Module,
    length: Option<u32>,
    is_chosen: impl Fn(&Module, ValueId) -> bool,
    advice: impl Fn() -> String,
) -> Result<(), Error> {
    let unbounded = |var| {
        let array = module.types.as_array(module.content_ty(var))?;
        let is_open = array.length == Extent::Open && array.stride.is_none();
        (is_open && is_chosen(module, var)).then_some((var, array))
    };
    let arrays: Vec<_> = module.module_vars().filter_map(unbounded).collect();
    for (var, array) in arrays {
        let Some(length) = length.filter(|&length| length > 0) else {
            let (name, place) = (resource_name(module, var), module.attributes(var).binding);
            let which = match name.is_empty() {
                true => format!("at {}", place.unwrap_or_default()),
                false => format!("`{}`", name.escape_debug()),
            };
            let feature = format!("the unbounded array of resources {which}");
            return Err(Error::unsupported(feature, advice()).at(module, var));
        };
        let (derived, open) = (Derived::of(module, var), module.ty(var));
        for user in &derived.uses {
            if module.op(user.inst) == Op::ArrayLength
                && module.ty(module.operand(user.inst, 0)) == open
            {
                let length = module.number(TypeId::U32, length.into());
                module.replace_inst(user.inst, length);
            }
        }
        let length = Extent::Fixed(length);
        let bounded = module.types.intern(Type::Array(Array { length, ..array }));
        derived.retype(module, |types, ty| match ty == open {
            true => types.map_parts(ty, |_, _| bounded),
            false => ty,
        });
    }
    Ok(())
}
