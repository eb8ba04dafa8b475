//! Gives each resource its buffer, texture or sampler slot.
//!
//! Metal has no sets and few slots, so by default each class is packed in binding order:
//!
//! ```text
//! %albedo:ptr<handle, image<d2, f32, sampled>> = var [@binding(1, 4)]
//! %scene:ptr<uniform, Scene> = var [@binding(0, 7)]
//! %push:ptr<push_constant, Push> = var
//! ```
//!
//! becomes
//!
//! ```text
//! %albedo:ptr<handle, image<d2, f32, sampled>> = var [@binding(0, 0)]
//! %scene:ptr<uniform, Scene> = var [@binding(0, 0)]
//! %push:ptr<push_constant, Push> = var [@binding(0, 1)]
//! ```

use std::borrow::Cow;
use std::collections::BTreeSet;

use orchil_core_ir::{Binding, Module, Type, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::{
    self, Declaration, Limit, Options, Origin, Placement, Scheme, SlotClass, Target,
};

use super::argument_buffers::is_member;
use crate::ArgumentBuffer;
use crate::dialect::ARGUMENT_ID;

pub(super) const BUFFER_SLOTS: u32 = 31;
pub(super) const SAMPLER_SLOTS: u32 = 16;

pub(super) const CLASSES: &[SlotClass] =
    &[SlotClass::Buffer, SlotClass::Texture, SlotClass::Sampler];

pub(super) const LIMITS: &[Limit] = &[
    Limit::new(SlotClass::Buffer, BUFFER_SLOTS),
    Limit::new(SlotClass::Texture, 128),
    Limit::new(SlotClass::Sampler, SAMPLER_SLOTS),
];

pub(super) fn run(
    module: &mut Module,
    options: &Options,
    buffers: &[ArgumentBuffer],
) -> Result<Vec<Placement>, Error> {
    let mut target = Target::default();
    target.scheme = Scheme::Pack;
    target.has_spaces = false;
    target.arrays_take_slots = true;
    // Two buffer arguments must not alias, so a later pass makes one of those that share a slot.
    target.aliasing_classes = &[SlotClass::Buffer];
    target.limits = LIMITS;
    let options = with_containers(options, buffers);
    let own_slot =
        |module: &Module, var| slot_class(module, var).filter(|_| !is_member(module, var));
    let mut placed = bindings::run(module, &options, &target, own_slot)?;

    let describe = |var| {
        let id = module.attributes(var).dialect_value(&ARGUMENT_ID)?;
        Some((var, slot_class(module, var)?, id))
    };
    for (var, class, id) in module
        .module_vars()
        .filter_map(describe)
        .collect::<Vec<_>>()
    {
        placed.extend(bindings::place_in_container(
            module, &options, var, class, id,
        ));
    }
    placed.sort_by_key(|resource| (resource.origin, resource.class));
    Ok(placed)
}

/// The options under which each argument buffer takes a slot, and its members take none.
fn with_containers<'o>(options: &'o Options, buffers: &[ArgumentBuffer]) -> Cow<'o, Options> {
    let (mut options, mut members) = (Cow::Borrowed(options), BTreeSet::new());
    for buffer in buffers {
        options.to_mut().containers.insert(buffer.set, buffer.slot);
        for member in &buffer.members {
            let origin = |binding| Origin::Bound(Binding::new(buffer.set, binding));
            members.extend(member.binding.map(|it| (origin(it), member.class)));
        }
    }
    if !members.is_empty() {
        let keeps_slots = |one: &Declaration| !members.contains(&(one.origin, one.class));
        options.to_mut().declared.retain(keeps_slots);
    }
    options
}

pub(super) fn slot_class(module: &Module, variable: ValueId) -> Option<SlotClass> {
    let resource = module.types.innermost(module.pointer(variable)?.pointee);
    Some(match module.types[resource] {
        Type::Sampler(_) => SlotClass::Sampler,
        Type::Image(_) => SlotClass::Texture,
        _ => SlotClass::Buffer,
    })
}
