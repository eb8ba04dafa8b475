//! Refuses the stages, types and ops that WebGPU lacks.

use orchil_core_ir::{FunctionId, Module, Opcode, Scalar, Stage, TypeId};
use orchil_core_transform::Error;

use crate::features;

/// Ops, what they are for, and what to do without them.
const MISSING: &[(&[Opcode], &str, &str)] = &[
    (
        &[Opcode::RayQueryInitialize, Opcode::RayQueryProceed],
        "a ray query",
        "WebGPU has no ray tracing",
    ),
    (
        &[Opcode::BeginInterlock, Opcode::EndInterlock],
        "a fragment interlock",
        "WebGPU does not order overlapping fragments",
    ),
    (
        &[Opcode::TexelPointer],
        "an atomic operation on an image",
        "WGSL has atomics only in buffers and workgroup memory, so use a storage buffer",
    ),
    (
        &[Opcode::ImageLod],
        "a level-of-detail query",
        "WGSL has none, so compute the level from derivatives",
    ),
    (
        &[Opcode::TexelsResident],
        "a residency query",
        "WebGPU has no sparse textures",
    ),
    (
        &[Opcode::IsHelper],
        "a test for helper invocations",
        "WGSL cannot tell them from others",
    ),
    (&[Opcode::ReadClock], "a shader clock", "WGSL has none"),
];

/// The module's one entry point, if WebGPU has its stage.
pub(crate) fn entry_point(module: &Module) -> Result<FunctionId, Error> {
    let mut entries = module.entry_points();
    let (Some(entry), None) = (entries.next(), entries.next()) else {
        let feature = "a module without exactly one entry point";
        return Err(Error::unsupported(feature, "choose one"));
    };
    match module[entry].stage() {
        Some(Stage::Vertex | Stage::Fragment | Stage::Compute) | None => Ok(entry),
        Some(stage) => {
            let advice = "WebGPU has only vertex, fragment and compute shaders";
            Err(Error::unsupported(format!("a {stage} shader"), advice).at(module, entry))
        }
    }
}

pub(super) fn stage(module: &Module) -> Option<Stage> {
    module[module.entry_points().next()?].stage()
}

pub(super) fn run(module: &Module) -> Result<(), Error> {
    for &(opcodes, feature, advice) in MISSING {
        if let Some(&inst) = module.find_codes(opcodes).first() {
            return Err(Error::unsupported(feature, advice).at(module, inst));
        }
    }
    if let Some(ty) = features::uses_scalars(module, &[Scalar::F64, Scalar::I64, Scalar::U64]) {
        return Err(too_wide(module, ty).at(module, ty));
    }
    let derivatives = module.find_codes(&[Opcode::Dpdx, Opcode::Dpdy, Opcode::Fwidth]);
    match derivatives.first() {
        Some(&inst) if stage(module) != Some(Stage::Fragment) => {
            Err(derivative_outside_fragments().at(module, inst))
        }
        _ => Ok(()),
    }
}

pub(super) fn too_wide(module: &Module, ty: TypeId) -> Error {
    let feature = format!("the 64-bit type `{}`", module.type_text(ty));
    Error::unsupported(feature, "WGSL has numbers of at most 32 bits")
}

pub(super) fn derivative_outside_fragments() -> Error {
    Error::unsupported(
        "a derivative or an implicit level of detail outside a fragment shader",
        "WGSL has them only there, so give the level explicitly",
    )
}
