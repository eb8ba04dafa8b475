//! Refuses what no version of Metal has, while ops and types are still those that the user wrote.
//! It changes nothing.

use orchil_core_ir::{FunctionId, ImageOperands, Module, Op, Opcode, Scalar, Stage, Type, ValueId};
use orchil_core_transform::Error;

use super::needs::Needs;
use super::used_types::each_used_type;
use crate::target::{Since, Version};

const MAY_TAKE_DERIVATIVES: &[Opcode] = &[
    Opcode::ImageSample,
    Opcode::ImageLod,
    Opcode::Dpdx,
    Opcode::Dpdy,
    Opcode::Fwidth,
];

/// The one entry point, if Metal has its stage.
pub(super) fn entry_point(module: &Module) -> Result<FunctionId, Error> {
    let mut entry_points = module.entry_points();
    let (Some(entry), None) = (entry_points.next(), entry_points.next()) else {
        let feature = "writing MSL for several entry points or none";
        return Err(Error::unsupported(feature, "choose one"));
    };
    match module[entry].stage() {
        Some(Stage::Vertex | Stage::Fragment | Stage::Compute) | None => Ok(entry),
        Some(stage) => Err(Error::unsupported(
            format!("a {stage} shader in MSL"),
            "only vertex, fragment and compute shaders are translated",
        )),
    }
}

pub(super) fn run(module: &Module, needs: &mut Needs) -> Result<(), Error> {
    // Before 2.3, `discard_fragment` ends the thread, and so spoils its neighbours' derivatives.
    if let Some(&demote) = module.find_codes(&[Opcode::Demote]).first() {
        let feature = "demoting to a helper invocation";
        needs.note(Since::both(Version::V2_3), feature, demote);
    }
    let is_fragment = |entry| module[entry].stage() == Some(Stage::Fragment);
    if !module.entry_points().all(is_fragment)
        && let Some(&inst) = (module.find_codes(MAY_TAKE_DERIVATIVES).iter())
            .find(|&&inst| takes_derivatives(module.op(inst)))
    {
        let feature = "a derivative or an implicit level of detail outside a fragment shader";
        return Err(
            Error::unsupported(feature, "Metal has them only there; give the level")
                .at(module, inst),
        );
    }
    if let Some(var) = module
        .module_vars()
        .find(|&var| is_bare_buffer(module, var))
    {
        return Err(
            Error::unsupported("a buffer that is no struct", "wrap its content in one")
                .at(module, var),
        );
    }
    each_used_type(module, |ty, _| {
        let (feature, advice) = match module.types[ty] {
            _ if module.types.scalar(ty) == Some(Scalar::F64) => (
                "a 64-bit float in MSL",
                "Metal has no `double`; use 32-bit floats",
            ),
            Type::Array(array) if module.types[array.element] == Type::AccelerationStructure => (
                "an array of acceleration structures in MSL",
                "it would need an argument buffer; bind each by itself",
            ),
            Type::Image(image) | Type::SampledImage(image)
                if !matches!(image.scalar.bits(), 16 | 32) =>
            {
                (
                    "an image of 8-bit or 64-bit channels in MSL",
                    "Metal reads texels as 16 or 32 bits",
                )
            }
            _ => return Ok(()),
        };
        Err(Error::unsupported(feature, advice))
    })
}

fn is_bare_buffer(module: &Module, var: ValueId) -> bool {
    let types = &module.types;
    module.pointer(var).is_some_and(|pointer| {
        let mut ty = pointer.pointee;
        while let Some(buffers) = types.as_array(ty).filter(|array| array.stride.is_none()) {
            ty = buffers.element;
        }
        pointer.space.is_buffer() && types.as_struct(ty).is_none()
    })
}

fn takes_derivatives(op: Op) -> bool {
    match op {
        Op::ImageSample(has) => !has.intersects(ImageOperands::LOD | ImageOperands::GRADIENTS),
        _ => matches!(op, Op::Dpdx(_) | Op::Dpdy(_) | Op::Fwidth(_) | Op::ImageLod),
    }
}
