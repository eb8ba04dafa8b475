//! Gives each tessellation stage the modes that OpenGL takes from it. Vulkan takes any mode from
//! either stage, and compilers of HLSL put most on the control shader.

use orchil_core_ir::{AddressSpace, ModeFlags, Module, Primitive, Stage, Winding};
use orchil_core_transform::Error;

use crate::dialect::builtins::is_per_vertex;
use crate::raise::only_entry_point;
use crate::{Options, Warning};

/// Warns if a mode is missing that only the other stage can have.
pub(super) fn settle_modes(
    module: &mut Module,
    options: &Options,
) -> Result<Option<Warning>, Error> {
    let (function, entry) = only_entry_point(module)?;
    let partner = match entry.stage {
        Stage::TessControl => Stage::TessEvaluation,
        Stage::TessEvaluation => Stage::TessControl,
        _ => return Ok(None),
    };
    let (stage, mut modes) = (entry.stage, entry.modes.clone());
    let linked = options.io.linked.iter().find(|it| it.stage == partner);
    if let Some(other) = linked.map(|it| &it.modes) {
        modes.input_primitive = modes.input_primitive.or(other.input_primitive);
        modes.output_vertices = modes.output_vertices.or(other.output_vertices);
        modes.spacing = modes.spacing.or(other.spacing);
        modes.winding = modes.winding.or(other.winding);
        modes.flags |= other.flags & ModeFlags::POINT_MODE;
    }
    let is_complete = match stage {
        Stage::TessControl => modes.output_vertices.is_some(),
        _ => {
            let is_unordered = modes.input_primitive == Some(Primitive::Isolines)
                || modes.flags.contains(ModeFlags::POINT_MODE);
            modes.input_primitive.is_some()
                && modes.spacing.is_some()
                && (modes.winding.is_some() || is_unordered)
        }
    };
    if stage == Stage::TessControl && !is_complete {
        // GLSL cannot index an output before it knows the size of the patch.
        let mut outputs = module.module_vars_in(AddressSpace::Output);
        let output = outputs.find(|&var| is_per_vertex(module, stage, var));
        modes.output_vertices =
            output.and_then(|it| module.types.element_count(module.content_ty(it)));
    }
    if options.language.flip_tess_winding {
        modes.winding = Some(match modes.winding {
            Some(Winding::Clockwise) => Winding::CounterClockwise,
            _ => Winding::Clockwise,
        });
    }
    if let Some(entry) = &mut module[function].entry_point {
        entry.modes = modes;
    }
    Ok((!is_complete && linked.is_none()).then_some(Warning::TessellationModes))
}
