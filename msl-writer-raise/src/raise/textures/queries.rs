//! Asking a texture for its size, levels, samples or level of detail.
//!
//! Metal's 1D textures have one level, so what concerns their levels is a constant.

use orchil_core_ir::{Builder, DialectOp, Dimension, Image, InstId, Op, Scalar, TypeId, ValueId};

use super::Arguments;
use crate::dialect as msl;
use crate::raise::casts::with_scalar;

const LEVELS_OF_DETAIL: TypeId = TypeId::vector(Scalar::F32, 2);

/// The result of a query. The `arguments` so far are the texture and any sampler.
pub(super) fn answer(
    b: &mut Builder<'_>,
    inst: InstId,
    image: Image,
    mut arguments: Arguments,
) -> ValueId {
    let second = b.module.operands(inst).get(1).copied();
    let is_1d = image.dimension == Dimension::D1;
    match b.module.op(inst) {
        Op::ImageLevels if is_1d => b.value(1u32),
        Op::ImageLevels => count(b, &msl::GET_NUM_MIP_LEVELS, &arguments),
        Op::ImageSamples => count(b, &msl::GET_NUM_SAMPLES, &arguments),
        Op::ImageLod if is_1d => b.module.zero(LEVELS_OF_DETAIL),
        Op::ImageLod => {
            arguments.extend(second.map(|it| with_scalar(b, it, Scalar::F32)));
            let ops = [&msl::CLAMPED_LOD, &msl::UNCLAMPED_LOD];
            let parts = ops.map(|op| b.typed(Op::Dialect(op), TypeId::F32, &arguments));
            b.construct(LEVELS_OF_DETAIL, &parts)
        }
        _ => {
            let level = second.filter(|&level| !is_1d && !b.module.is_zero(level));
            arguments.extend(level.map(|it| with_scalar(b, it, Scalar::U32)));
            size(b, image, &arguments)
        }
    }
}

fn count(b: &mut Builder<'_>, getter: &'static DialectOp, arguments: &[ValueId]) -> ValueId {
    b.typed(Op::Dialect(getter), TypeId::U32, arguments)
}

/// The `arguments` are the texture and any level.
fn size(b: &mut Builder<'_>, image: Image, arguments: &[ValueId]) -> ValueId {
    let width = image.size_components();
    let axes = [&msl::GET_WIDTH, &msl::GET_HEIGHT, &msl::GET_DEPTH];
    let axes = &axes[..usize::from(width) - usize::from(image.arrayed)];
    let mut parts: Arguments = axes.iter().map(|axis| count(b, axis, arguments)).collect();
    if image.arrayed {
        parts.push(count(b, &msl::GET_ARRAY_SIZE, &arguments[..1]));
    }
    b.construct(TypeId::vector(Scalar::U32, width), &parts)
}
