//! Refuses what no version of Metal has, while ops and types are still those that the user wrote.
//! It changes nothing.

use orchil_core_ir::{
    FunctionId, Image, ImageOperands, ImageUsage, Module, Op, Opcode, Scalar, Stage, Type, TypeId,
    Types, ValueId,
};
use orchil_core_transform::Error;

use super::needs::Needs;
use super::used_types::each_used_type;
use crate::dialect::MESHES;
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
        Some(Stage::Vertex | Stage::Fragment | Stage::Compute | Stage::Task | Stage::Mesh)
        | None => Ok(entry),
        Some(stage) => Err(Error::unsupported(
            format!("the {stage} shader stage in MSL"),
            "only vertex, fragment, compute, task and mesh shaders are translated",
        )),
    }
}

pub(super) fn run(module: &Module, needs: &mut Needs) -> Result<(), Error> {
    let entry = entry_point(module)?;
    if let Some(stage @ (Stage::Task | Stage::Mesh)) = module[entry].stage() {
        needs.note(MESHES, format_args!("a {stage} shader"), entry);
    }
    // Before 2.3, `discard_fragment` ends the thread, and so spoils its neighbours' derivatives.
    if let Some(&demote) = module.find_codes(&[Opcode::Demote]).first() {
        let feature = "demoting to a helper invocation";
        needs.note(Since::both(Version::V2_3), feature, demote);
    }
    if module[entry].stage() != Some(Stage::Fragment)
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
    each_used_type(
        module,
        |ty, _| refusal(&module.types, ty),
        |_, error| Err(error),
    )
}

fn refusal(types: &Types, ty: TypeId) -> Option<Error> {
    let (feature, advice) = match types[ty] {
        _ if types.scalar(ty) == Some(Scalar::F64) => (
            "a 64-bit float in MSL",
            "Metal has no `double`; use 32-bit floats",
        ),
        Type::Image(image) | Type::SampledImage(image) if !has_texel_type(image) => (
            "an image of 8-bit or 64-bit channels in MSL",
            "Metal's texels have 16 or 32 bits, or 64 unsigned ones in a storage image",
        ),
        _ => return None,
    };
    Some(Error::unsupported(feature, advice))
}

fn has_texel_type(image: Image) -> bool {
    let is_plain_storage = image.usage != ImageUsage::Sampled && !image.multisampled;
    matches!(image.scalar.bits(), 16 | 32) || (image.scalar == Scalar::U64 && is_plain_storage)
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
