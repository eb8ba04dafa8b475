//! Options of image ops, in terms of plainer accesses.

use orchil_core_ir::{Builder, Dimension, ImageArguments, InstId, Op, Scalar, TypeId, ValueId};

use super::floats::with_number;

fn arguments(b: &Builder<'_>, inst: InstId) -> Option<ImageArguments> {
    ImageArguments::decode(b.module.op(inst), b.module.operands(inst))
}

/// The last component divides the others, and the depth reference too.
pub(super) fn projection(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    let mut arguments = arguments(b, inst).filter(|found| found.project)?;
    let axes = b.ty(arguments.coordinate).width() - 1;
    let position = b.swizzle(arguments.coordinate, &[0, 1, 2][..axes.into()]);
    let divisor = b.access(arguments.coordinate, [u32::from(axes)]);
    let divisors = b.splat(divisor, axes);
    arguments.coordinate = b.div(position, divisors);
    arguments.compare = arguments.compare.map(|reference| {
        let divisor = b.convert(b.ty(reference), divisor);
        b.div(reference, divisor)
    });
    arguments.project = false;
    b.image(Op::ImageSample, &arguments)
}

/// Each offset selects the texel at the corner of a footprint, which a gather gives last.
pub(super) fn gather_offsets(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    let mut arguments = arguments(b, inst)?;
    let offsets = arguments.offsets.take()?;
    let ty = b.ty(b.module.result(inst)?);
    let mut results = [offsets; 4];
    for (index, result) in (0u32..).zip(&mut results) {
        let offset = b.module.constant_part(offsets, index);
        arguments.offset = Some(offset.unwrap_or_else(|| b.access(offsets, [index])));
        *result = b.image(Op::ImageGather, &arguments)?;
    }
    if arguments.residency {
        return results.into_iter().reduce(|code, next| {
            let is_resident = b.texels_resident(code);
            b.select(is_resident, next, code)
        });
    }
    let corners = results.map(|texels| b.access(texels, [3u32]));
    Some(b.construct(ty, &corners))
}

/// Samples the centre of each of the four texels, so that the sampler still wraps and compares.
pub(super) fn gather(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    const PAIR: TypeId = TypeId::vector(Scalar::F32, 2);
    const CORNERS: [[f32; 2]; 4] = [[0.5, 1.5], [1.5, 1.5], [1.5, 0.5], [0.5, 0.5]];
    let mut arguments = arguments(b, inst)?;
    let image = b.module.types.as_image(b.ty(arguments.image))?;
    let is_plain = arguments.lod.or(arguments.bias).is_none() && !arguments.residency;
    if image.dimension != Dimension::D2
        || !is_plain
        || b.ty(arguments.coordinate).lanes()?.scalar != Scalar::F32
    {
        return None;
    }
    let (whole, level) = (b.image_of(arguments.image), b.value(0u32));
    let size = b.op(Op::ImageSize, &[whole, level]);
    let size = b.swizzle(size, &[0, 1]);
    let size = b.convert(PAIR, size);
    let position = b.swizzle(arguments.coordinate, &[0, 1]);
    let layer = image.arrayed.then(|| b.swizzle(arguments.coordinate, &[2]));
    let in_texels = b.mul(position, size);
    let centred = with_number(b, Op::Sub, in_texels, 0.5);
    let mut first = b.floor(centred);
    if let Some(offset) = arguments.offset.take() {
        let offset = b.bitcast(
            b.ty(offset)
                .with_scalar(b.ty(offset).lanes()?.scalar.signed()),
            offset,
        );
        let offset = b.convert(PAIR, offset);
        first = b.add(first, offset);
    }
    let (channel, ty) = (arguments.component.take(), b.ty(arguments.coordinate));
    arguments.lod = Some(b.value(0.0));
    let mut texels = [first; 4];
    for (corner, texel) in CORNERS.into_iter().zip(&mut texels) {
        let corner = corner.map(|it| b.value(it));
        let corner = b.construct(PAIR, &corner);
        let centre = b.add(first, corner);
        let centre = b.div(centre, size);
        arguments.coordinate = layer.map_or(centre, |layer| b.construct(ty, &[centre, layer]));
        let sample = b.image(Op::ImageSample, &arguments)?;
        *texel = channel.map_or(sample, |channel| b.access(sample, [channel]));
    }
    Some(b.construct(b.module.result_ty(inst), &texels))
}
