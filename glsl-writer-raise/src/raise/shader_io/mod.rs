//! Makes inputs and outputs the global variables of GLSL.
//!
//! ```text
//! %main = @vertex func(%i:u32 [@instance_index]):vec2<f32> [@location(0)] { .. }
//! ```
//!
//! becomes, in a version that links varyings by name,
//!
//! ```text
//! %instance_index:ptr<in, i32> = var [@instance_index]
//! %location_0:ptr<out, vec4<f32>> = var [@location(0), glsl.by_name]
//! %main = @vertex func():void {
//!   %1:u32 = add (load %instance_index), (load %draw_parameters.base_instance)
//!   %2:vec2<f32> = call %main_inner, %1
//!   store %location_0, (construct %2, 0.0f, 0.0f)
//! }
//! ```

mod builtins;
mod control_outputs;
mod located;
pub(super) mod own_vertex;
mod state;
mod tessellation;

use orchil_core_ir::{AddressSpace, AttributeFlags, Module, Stage, ValueId};
use orchil_core_transform::{Error, shader_io};

use super::stage_of;
use crate::dialect::features::UNMATCHED_INVARIANCE;
use crate::{Options, Warning};
pub(super) use builtins::{builtin_input, find_builtin, written_clip_distances};

pub(super) fn run(module: &mut Module, options: &Options) -> Result<Vec<Warning>, Error> {
    let stage = stage_of(module)?;
    let mut warnings = Vec::from_iter(tessellation::settle_modes(module, options)?);
    if stage == Stage::TessControl {
        control_outputs::run(module, options)?;
    }
    shader_io::run(module, &options.io, |_| {
        Box::new(state::Globals::new(stage, options))
    })?;
    if stage == Stage::Geometry && options.language.links_by_name() && options.io.linked.is_empty()
    {
        warnings.push(Warning::GeometryNames);
    }
    // An invariant output would link only with an input that says so too, and few do.
    if !options.language.version.has(&UNMATCHED_INVARIANCE) {
        let invariant: Vec<_> = invariant_varyings(module, stage).collect();
        warnings.extend(invariant.first().map(|_| Warning::NoInvariant));
        for var in invariant {
            module.attributes_mut(var).flags -= AttributeFlags::INVARIANT;
        }
    }
    Ok(warnings)
}

/// The outputs at a location that are invariant, and go to another shader.
pub(super) fn invariant_varyings(module: &Module, stage: Stage) -> impl Iterator<Item = ValueId> {
    (module.module_vars_in(AddressSpace::Output)).filter(move |&var| {
        let attributes = module.attributes(var);
        stage != Stage::Fragment
            && attributes.builtin.is_none()
            && attributes.flags.contains(AttributeFlags::INVARIANT)
    })
}

/// Whether the variables of a space pass between two shaders, and not to or from the host.
pub(super) fn is_varying(stage: Stage, space: AddressSpace) -> bool {
    !matches!(
        (stage, space),
        (Stage::Vertex, AddressSpace::Input) | (Stage::Fragment, AddressSpace::Output)
    )
}
