//! Options of image ops, in terms of plainer accesses.

use orchil_core_ir::{Builder, ImageArguments, InstId, Op, ValueId};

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
