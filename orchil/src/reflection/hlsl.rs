//! What only HLSL output has: a profile, compiler flags and semantics.

use orchil_core_ir::Stage;
use orchil_core_transform::shader_io::Direction;
use orchil_hlsl_writer_raise::{Report, SignatureElement};

use super::{Hlsl, Varying};
use crate::Options;

/// The stages that HLSL has a profile for. The others are functions of a library.
const PROFILES: [(Stage, &str); 8] = [
    (Stage::Vertex, "vs"),
    (Stage::TessControl, "hs"),
    (Stage::TessEvaluation, "ds"),
    (Stage::Geometry, "gs"),
    (Stage::Fragment, "ps"),
    (Stage::Compute, "cs"),
    (Stage::Task, "as"),
    (Stage::Mesh, "ms"),
];

pub(super) fn compilation(
    report: &Report,
    stage: Stage,
    entry_name: &str,
    options: &Options,
) -> Hlsl {
    let model = options.hlsl.shader_model;
    let prefix = PROFILES.iter().find(|(one, _)| *one == stage);
    let prefix = prefix.map_or("lib", |(_, prefix)| prefix);
    let profile = format!("{prefix}_{}_{}", model.major(), model.minor());
    let mut flags = vec!["-T", &profile];
    if !stage.is_ray_tracing() {
        flags.extend(["-E", entry_name]);
    }
    if report.uses_16_bit_types {
        flags.push("-enable-16bit-types");
    }
    Hlsl {
        lowest_shader_model: report.lowest_shader_model,
        dxc_flags: flags.into_iter().map(String::from).collect(),
        profile,
    }
}

/// Gives the inputs, or the outputs, the semantics of the elements that hold them.
pub(super) fn add_semantics(
    varyings: &mut [Varying],
    signature: &[SignatureElement],
    direction: Direction,
) {
    let mut previous = None;
    let mut repeats = 0;
    for varying in varyings {
        let holds = |element: &&SignatureElement| {
            element.direction == direction
                && element.location == varying.location
                && element.builtin.map(|builtin| builtin.name()) == varying.builtin.as_deref()
        };
        // The two sources of dual-source blending lie at one location, in two elements.
        let place = varying.location.zip(varying.component);
        repeats = if place.is_some() && place == previous {
            repeats + 1
        } else {
            0
        };
        previous = place;
        let element = signature.iter().filter(holds).nth(repeats);
        varying.semantic = element.map(|element| element.semantic.clone());
    }
}
