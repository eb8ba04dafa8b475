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

use orchil_core_ir::{Module, Type, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::{self, Limit, Options, Placement, Scheme, SlotClass, Target};

pub(super) const BUFFER_SLOTS: u32 = 31;

const LIMITS: &[Limit] = &[
    Limit::new(SlotClass::Buffer, BUFFER_SLOTS),
    Limit::new(SlotClass::Texture, 128),
    Limit::new(SlotClass::Sampler, 16),
];

pub(super) fn run(module: &mut Module, options: &Options) -> Result<Vec<Placement>, Error> {
    let mut target = Target::default();
    target.scheme = Scheme::Pack;
    target.has_spaces = false;
    target.arrays_take_slots = true;
    // Two buffer arguments must not alias, so a later pass makes one of those that share a slot.
    target.aliasing_classes = &[SlotClass::Buffer];
    target.limits = LIMITS;
    bindings::run(module, options, &target, slot_class)
}

pub(super) fn slot_class(module: &Module, variable: ValueId) -> Option<SlotClass> {
    let resource = module.types.innermost(module.pointer(variable)?.pointee);
    Some(match module.types[resource] {
        Type::Sampler(_) => SlotClass::Sampler,
        Type::Image(_) => SlotClass::Texture,
        _ => SlotClass::Buffer,
    })
}
