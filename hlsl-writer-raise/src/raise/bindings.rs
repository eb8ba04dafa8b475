//! Gives each resource its register and space.
//!
//! By default the register is the binding and the space is the set. An array takes a register for
//! each element, so it can run into the next resource, which then moves 100 spaces up:
//!
//! ```text
//! %layers:ptr<handle, array<image<d2, f32, sampled>, 4>> = var [@binding(0, 1)]
//! %mask:ptr<handle, image<d2, f32, sampled>> = var [@binding(0, 2)]
//! ```
//!
//! becomes
//!
//! ```text
//! %layers:ptr<handle, array<image<d2, f32, sampled>, 4>> = var [@binding(0, 1)]
//! %mask:ptr<handle, image<d2, f32, sampled>> = var [@binding(100, 2)]
//! ```

use orchil_core_ir::{Module, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::{self, Limit, Placement, SlotClass, Target};

use super::aliased_buffers::Aliases;
use crate::dialect::{RegisterClass, register_class};
use crate::{Options, ShaderModel};

/// The registers of shader model 5.0, as of Direct3D 11.1.
const LIMITS_WITHOUT_SPACES: &[Limit] = &[
    Limit::new(SlotClass::ConstantBuffer, 14),
    Limit::new(SlotClass::ShaderResource, 128),
    Limit::new(SlotClass::UnorderedAccess, 64),
    Limit::new(SlotClass::Sampler, 16),
];

pub(super) fn run(
    module: &mut Module,
    options: &Options,
    aliases: &Aliases,
) -> Result<Vec<Placement>, Error> {
    let has_spaces = options.shader_model > ShaderModel::V5_0;
    let mut target = Target::default();
    target.has_spaces = has_spaces;
    target.arrays_take_slots = true;
    target.moves_overlaps = has_spaces;
    if !has_spaces {
        target.limits = LIMITS_WITHOUT_SPACES;
    }
    let mut placements = bindings::run(module, &options.bindings, &target, |module, variable| {
        slot_class(module, variable).filter(|_| !aliases.contains(variable))
    })?;
    aliases.add_placements(module, &mut placements);
    Ok(placements)
}

fn slot_class(module: &Module, variable: ValueId) -> Option<SlotClass> {
    Some(match register_class(module, variable)? {
        RegisterClass::ConstantBuffer => SlotClass::ConstantBuffer,
        RegisterClass::ShaderResource => SlotClass::ShaderResource,
        RegisterClass::UnorderedAccess => SlotClass::UnorderedAccess,
        RegisterClass::Sampler => SlotClass::Sampler,
    })
}
