//! An entry point's execution modes, as the attributes in front of its function.

use orchil_core_ir::{FunctionId, ModeFlags, Modes, Primitive, Spacing, Stage, Winding};
use orchil_core_transform::text::Code;

use crate::dialect::signature::{PATCH_CONSTANTS, mode};
use crate::print::Printer;

pub(in crate::print) fn entry_attributes(p: &mut Printer<'_>, function: FunctionId) {
    let Some(entry) = p.module[function].entry_point.as_deref() else {
        return;
    };
    let (code, modes) = (&mut p.code, &entry.modes);
    // The function that computes a hull shader's patch constants has the stage too.
    let is_main = !entry.stage.is_ray_tracing() && mode(modes, &PATCH_CONSTANTS).is_none();
    if let Some(signature) = p.root_signature.filter(|_| is_main) {
        let parts = signature.parts().join(", \"\n    \"");
        code.push("[RootSignature(\n    \"")
            .push(&parts)
            .push("\")]\n");
    }
    match entry.stage {
        Stage::Fragment if modes.flags.contains(ModeFlags::EARLY_FRAGMENT_TESTS) => {
            code.push("[earlydepthstencil]\n");
        }
        Stage::Geometry => {
            number(
                code,
                "maxvertexcount",
                modes.output_vertices.unwrap_or(1).max(1),
            );
            if let Some(count) = modes.invocations.filter(|&count| count > 1) {
                number(code, "instance", count);
            }
        }
        Stage::TessControl if mode(modes, &PATCH_CONSTANTS).is_none() => hull(code, modes),
        Stage::TessEvaluation => domain(code, modes),
        Stage::Mesh => {
            let is_lines = modes.output_primitive == Some(Primitive::Lines);
            word(
                code,
                "outputtopology",
                if is_lines { "line" } else { "triangle" },
            );
        }
        Stage::RayGeneration => word(code, "shader", "raygeneration"),
        Stage::Intersection => word(code, "shader", "intersection"),
        Stage::AnyHit => word(code, "shader", "anyhit"),
        Stage::ClosestHit => word(code, "shader", "closesthit"),
        Stage::Miss => word(code, "shader", "miss"),
        Stage::Callable => word(code, "shader", "callable"),
        _ => {}
    }
    if let Some(size) = modes.workgroup_size {
        let [x, y, z] = size.map(|extent| extent.fixed().unwrap_or(1));
        code.push("[numthreads(").integer(x).push(", ").integer(y);
        code.push(", ").integer(z).push(")]\n");
    }
}

fn hull(code: &mut Code<'_>, modes: &Modes) {
    domain(code, modes);
    let partitioning = match modes.spacing {
        Some(Spacing::FractionalEven) => "fractional_even",
        Some(Spacing::FractionalOdd) => "fractional_odd",
        _ => "integer",
    };
    word(code, "partitioning", partitioning);
    let topology = match (modes.input_primitive, modes.winding) {
        _ if modes.flags.contains(ModeFlags::POINT_MODE) => "point",
        (Some(Primitive::Isolines), _) => "line",
        (_, Some(Winding::Clockwise)) => "triangle_cw",
        _ => "triangle_ccw",
    };
    word(code, "outputtopology", topology);
    number(
        code,
        "outputcontrolpoints",
        modes.output_vertices.unwrap_or(1),
    );

    let module = code.module;
    let makes_constants = |&function: &FunctionId| {
        let entry = module[function].entry_point.as_deref();
        entry.is_some_and(|entry| mode(&entry.modes, &PATCH_CONSTANTS).is_some())
    };
    if let Some(function) = module.entry_points().find(makes_constants) {
        let name = code.names.function(function).to_owned();
        word(code, "patchconstantfunc", &name);
    }
}

fn domain(code: &mut Code<'_>, modes: &Modes) {
    let shape = match modes.input_primitive {
        Some(Primitive::Quads) => "quad",
        Some(Primitive::Isolines) => "isoline",
        _ => "tri",
    };
    word(code, "domain", shape);
}

fn word(code: &mut Code<'_>, attribute: &str, word: &str) {
    code.push("[")
        .push(attribute)
        .push("(\"")
        .push(word)
        .push("\")]\n");
}

fn number(code: &mut Code<'_>, attribute: &str, number: u32) {
    code.push("[")
        .push(attribute)
        .push("(")
        .integer(number)
        .push(")]\n");
}
