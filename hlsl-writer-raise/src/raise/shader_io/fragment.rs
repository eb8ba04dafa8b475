//! Where Direct3D's pixel shaders differ from Vulkan's fragment shaders in what they may declare.

use orchil_core_ir::{
    Builder, Builtin, FunctionId, ModeFlags, Module, Sampling, Scalar, Stage, TypeId, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{self, EntryInfo, InterpolationPoint, Io};

use super::layout::Layout;
use crate::dialect::{self, call};

/// Whether the inputs make the shader run once for each sample.
pub(super) fn shades_samples(inputs: &[Io]) -> bool {
    (inputs.iter()).any(|input| shader_io::shades_samples(&input.attributes))
}

/// Refuses the inputs that Direct3D cannot give, and makes the position that of the sample.
pub(super) fn settle_inputs(
    entry: &EntryInfo,
    inputs: &[Io],
    layout: &mut Layout,
) -> Result<(), Error> {
    let has = |builtin| inputs.iter().any(|input| input.is(builtin));
    if has(Builtin::SampleMask) && has(Builtin::FullyCovered) {
        return Err(Error::unsupported(
            "reading both the sample mask and whether the fragment is fully covered",
            "Direct3D gives a pixel shader only one of them",
        ));
    }
    if has(Builtin::SampleMask) && entry.modes.flags.contains(ModeFlags::POST_DEPTH_COVERAGE) {
        return Err(Error::unsupported(
            "post-depth coverage",
            "Direct3D only shows the coverage before the depth test",
        ));
    }
    let position = layout.of_builtin(Builtin::Position).next();
    if let Some(position) = position.filter(|_| shades_samples(inputs)) {
        layout.fields[position].attributes.sampling = Some(Sampling::Sample);
    }
    Ok(())
}

/// Drops a promise about depth where Direct3D would take it only with the position at the
/// centroid. The promise is a hint, but the position must stay at the pixel's centre.
pub(super) fn settle_modes(module: &mut Module, entry: FunctionId) {
    let has_central_position = module[entry].stage() == Some(Stage::Fragment)
        && (module.params(entry).iter())
            .flat_map(|&param| &module.attributes(param).members)
            .any(|one| one.builtin == Some(Builtin::Position) && one.sampling.is_none());
    if has_central_position && let Some(entry_point) = &mut module[entry].entry_point {
        entry_point.modes.depth = None;
    }
}

/// A member of the inputs, interpolated at another point of the pixel.
pub(super) fn evaluate(b: &mut Builder<'_>, member: ValueId, at: InterpolationPoint) -> ValueId {
    let ty = b.ty(member);
    match at {
        InterpolationPoint::Sample(index) => {
            let index = b.convert(TypeId::U32, index);
            call(
                b,
                &dialect::EVALUATE_ATTRIBUTE_AT_SAMPLE,
                ty,
                &[member, index],
            )
        }
        InterpolationPoint::Offset(pixels) => {
            let offset = sixteenths(b, pixels);
            call(
                b,
                &dialect::EVALUATE_ATTRIBUTE_SNAPPED,
                ty,
                &[member, offset],
            )
        }
        _ => call(b, &dialect::EVALUATE_ATTRIBUTE_CENTROID, ty, &[member]),
    }
}

/// An offset on Direct3D's grid, which runs from -8 to 7 sixteenths of a pixel.
fn sixteenths(b: &mut Builder<'_>, pixels: ValueId) -> ValueId {
    let pixels = b.convert(TypeId::vector(Scalar::F32, 2), pixels);
    let scaled = b.scale(pixels, 16.0);
    let snapped = b.floor(scaled);
    let (least, greatest) = (b.splat(-8.0, 2), b.splat(7.0, 2));
    let bounded = b.clamp(snapped, least, greatest);
    b.convert(TypeId::vector(Scalar::I32, 2), bounded)
}
