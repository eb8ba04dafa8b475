//! Moves resources to the sets and bindings that the user asks for. By default none moves.
//!
//! With set 1, binding 4 mapped to set 0, binding 2:
//!
//! ```text
//! %scene:ptr<uniform, Scene> = var [@binding(1, 4)]
//! ```
//!
//! becomes
//!
//! ```text
//! %scene:ptr<uniform, Scene> = var [@binding(0, 2)]
//! ```

use orchil_core_ir::{Module, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::{self, Options, Placement, SlotClass, Target};

pub(super) fn run(module: &mut Module, options: &Options) -> Result<Vec<Placement>, Error> {
    let mut target = Target::default();
    target.aliasing_classes = &[SlotClass::Descriptor];
    bindings::run(module, options, &target, slot_class)
}

/// Push constants and shader records stay what they are, and take no binding.
fn slot_class(module: &Module, variable: ValueId) -> Option<SlotClass> {
    let attributes = module.attributes(variable);
    (attributes.binding.is_some() || attributes.supplied.is_some()).then_some(SlotClass::Descriptor)
}
