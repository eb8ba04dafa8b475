//! The shader IO driver: it turns each entry point's parameters and return value into whatever a
//! [`ShaderIoBackendState`] lays out.
//!
//! ```text
//! %main = @fragment func(%in:In [@members([@location(0)], [@position])]):f32 [@location(0)] { .. }
//! ```
//!
//! becomes, with a backend that wants one parameter for each input,
//!
//! ```text
//! %main_inner = func(%in:In):f32 { .. }
//! %main = @fragment func(%In_uv:vec2<f32> [@location(0)], %In_at:vec4<f32> [@position]):f32 [@location(0)] {
//!   %1:In = construct %In_uv, %In_at
//!   %2:f32 = call %main_inner, %1
//!   ret %2
//! }
//! ```
//!
//! Inputs and outputs that are still variables go through the same backend state: a geometry
//! shader's outputs at each emitted vertex, an interpolated input where it is interpolated, and a
//! mesh shader's outputs element by element.

mod adjust;
mod assemble;
mod blocks;
mod builtin_input;
mod declare;
mod driver;
mod features;
mod flatten;
mod geometry;
mod input_variables;
mod interface;
mod location_layout;
mod mesh;
mod mesh_position;
mod multiview;
mod options;
mod parameters;
mod pointers;
mod stage_variables;
mod state;
mod supplied;
mod task;
mod unread;
mod wrapper;

use orchil_core_ir::{Functions, Module};

pub use builtin_input::builtin_input;
pub(crate) use builtin_input::path_to;
pub use features::Features;
pub use flatten::{Direction, Flattened};
pub use interface::{BuiltinUse, StageInterface, Varying};
pub use location_layout::{LocationLayout, LocationType};
pub use multiview::layered_multiview;
pub use options::{AttachmentLayer, DepthRange, Options};
pub use parameters::pass_down;
pub use pointers::{is_written, move_to_space, read_as_value};
pub use state::{
    EntryInfo, InterpolationPoint, Io, IoPart, MeshElement, Parameter, Returned,
    ShaderIoBackendState,
};
pub use supplied::read_supplied;
pub use unread::{shades_samples, take_unread_inputs};
pub use wrapper::{add_wrapper, copy_parameter, hand_over, return_outputs};

use crate::{Error, part_of};

/// Gives each entry point the inputs and outputs of a backend. `factory` makes one state for each.
pub fn run<'s>(
    module: &mut Module,
    options: &Options,
    mut factory: impl FnMut(&EntryInfo) -> Box<dyn ShaderIoBackendState + 's>,
) -> Result<(), Error> {
    let entry_points: Functions = module.entry_points().collect();
    let variables = stage_variables::StageVariables::new(module, &entry_points);

    for &inner in &entry_points {
        unread::drop_unread_inputs(module, inner);
        let Some(entry_point) = module[inner].entry_point.as_deref() else {
            continue;
        };
        let entry = EntryInfo {
            name: module[inner].name.clone(),
            stage: entry_point.stage,
            modes: entry_point.modes.clone(),
            wrapper: add_wrapper(module, inner),
        };
        let mut state = factory(&entry);
        features::check(module, inner, &entry, state.as_ref())?;
        let driver = driver::Driver::new(&entry, inner, options, state.as_mut());
        driver.run(module, &variables)?;
    }
    Ok(())
}
