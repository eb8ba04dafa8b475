//! The inputs and outputs that options add, and the changes that they make to values.

use orchil_core_ir::{Builder, Builtin, Scalar, Stage, TypeId, Types, ValueId};

use super::flatten::has_members;
use super::{Flattened, Io, Options, StageInterface};

/// Whether the options change the position that this stage outputs.
pub(super) fn changes_position(options: &Options, stage: Stage) -> bool {
    let next = StageInterface::after(&options.linked, stage);
    (options.flip_y || options.remap_depth || options.expand_depth)
        && feeds_rasteriser(stage)
        && next.is_none_or(|next| next.stage == Stage::Fragment)
}

/// Whether a stage can be the last before the rasteriser.
pub(super) fn feeds_rasteriser(stage: Stage) -> bool {
    matches!(
        stage,
        Stage::Vertex | Stage::TessEvaluation | Stage::Geometry | Stage::Mesh
    )
}

/// The builtin input that the options ask for.
pub(super) fn added_input(options: &Options, stage: Stage) -> Option<Io> {
    let ty = TypeId::vector(Scalar::F32, 4);
    (options.add_position_input && stage == Stage::Fragment)
        .then(|| Io::builtin(Builtin::Position, ty))
}

/// The builtin output that a shader gets if it has none, with its value.
pub(super) fn added_output(
    b: &mut Builder<'_>,
    options: &Options,
    stage: Stage,
    needs_point_size: bool,
) -> Option<(Io, ValueId)> {
    let (builtin, value) = match stage {
        Stage::Vertex if needs_point_size || options.point_size => {
            (Builtin::PointSize, b.value(1.0))
        }
        Stage::Fragment if options.fixed_sample_mask != u32::MAX => {
            (Builtin::SampleMask, b.value(options.fixed_sample_mask))
        }
        _ => return None,
    };
    Some((Io::builtin(builtin, b.ty(value)), value))
}

/// Whether an output is passed on. A block is if any member is, and so is all that is captured.
pub(super) fn is_kept(options: &Options, stage: Stage, types: &Types, output: &Io) -> bool {
    if has_members(types, output.ty) {
        let block = Flattened::new(types, None, output.ty, &output.attributes);
        return block.is_ok_and(|block| {
            block
                .members()
                .any(|(io, _)| is_kept(options, stage, types, io))
        });
    }
    match (&options.kept_locations, output.attributes.location) {
        _ if output.attributes.xfb_offset.is_some() => true,
        (Some(kept), Some(first)) if stage != Stage::Fragment => {
            let count = super::flatten::location_count(types, output.ty).unwrap_or(1);
            let mut own = kept.range(first..first.saturating_add(count));
            own.next().is_some()
        }
        _ => true,
    }
}

/// The value that leaves the stage, given the one that the shader wrote to a builtin.
pub(super) fn output_value(
    b: &mut Builder<'_>,
    options: &Options,
    stage: Stage,
    builtin: Builtin,
    value: ValueId,
) -> ValueId {
    match (builtin, options.depth_clamp) {
        (Builtin::SampleMask, _) if options.fixed_sample_mask != u32::MAX => {
            b.and(value, options.fixed_sample_mask)
        }
        (Builtin::FragDepth, Some(range)) => b.clamp(value, range.min, range.max),
        (Builtin::Position, _) if changes_position(options, stage) => position(b, options, value),
        _ => value,
    }
}

fn position(b: &mut Builder<'_>, options: &Options, position: ValueId) -> ValueId {
    let [x, mut y, mut z, w] = [0u32, 1, 2, 3].map(|lane| b.access(position, [lane]));
    if options.flip_y {
        y = b.neg(y);
    }
    if options.remap_depth {
        let sum = b.add(z, w);
        z = b.mul(sum, 0.5);
    }
    if options.expand_depth {
        let doubled = b.mul(z, 2.0);
        z = b.sub(doubled, w);
    }
    b.construct(b.ty(position), &[x, y, z, w])
}
