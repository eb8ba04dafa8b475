//! Converts operands where a core op takes more types than its instruction does in Vulkan.
//!
//! ```text
//! %1:vec2<f32> = select %flag, %a, %b         %2:vec2<bool> = construct %flag
//!                                       =>    %1:vec2<f32> = select %2, %a, %b
//! %3:i32 = convert %byte                      %4:u32 = convert %byte
//!                                             %3:i32 = bitcast %4
//! ```

use orchil_core_ir::{
    Builder, Dimension, ImageUsage, InstId, Module, Op, Scalar, ScalarKind, ValueId,
};
use orchil_core_transform::Error;

const NARROW_UNSIGNED: &[Scalar] = &[Scalar::U8, Scalar::U16];

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let has_narrow_indices = module.may_compute_with(NARROW_UNSIGNED);
    let is_candidate = |op| match op {
        Op::Access | Op::Insert => has_narrow_indices,
        _ => rewrite_for(op).is_some(),
    };
    for inst in module.find(is_candidate) {
        if let Some(rewrite) = rewrite_for(module.op(inst)) {
            rewrite(&mut Builder::replacing(module, inst), inst);
        }
    }
    Ok(())
}

fn rewrite_for(op: Op) -> Option<fn(&mut Builder<'_>, InstId)> {
    Some(match op {
        Op::Select => select,
        Op::Convert => convert,
        Op::Access | Op::Insert => indices,
        Op::Dpdx(_) | Op::Dpdy(_) | Op::Fwidth(_) => derivative,
        Op::ImageSize => image_size,
        Op::ImageSample(_)
        | Op::ImageGather(_)
        | Op::ImageLoad(_)
        | Op::ImageLod
        | Op::TexelPointer
        | Op::InterpolateAtSample
        | Op::InterpolateAtOffset => |b, inst| later_operands(b, inst, None),
        Op::ImageStore(_) => |b, inst| later_operands(b, inst, Some(2)),
        _ => return None,
    })
}

/// Before SPIR-V 1.4, a select takes scalars and vectors, and a condition for each component.
fn select(b: &mut Builder<'_>, inst: InstId) {
    let [condition, if_true, if_false] = [0, 1, 2].map(|index| b.module.operand(inst, index));
    let ty = b.ty(if_true);
    if let Some(lanes) = ty.lanes() {
        if b.ty(condition).width() != lanes.width {
            let condition = b.splat(condition, lanes.width);
            b.module.set_operand(inst, 0, condition);
        }
    } else if b.module.parent(inst) != Some(b.module.root()) {
        let branch = b.branch(condition);
        b.inside(branch.if_true).exit(branch.inst, &[if_true]);
        b.inside(branch.if_false).exit(branch.inst, &[if_false]);
        let chosen = b.module.add_result(branch.inst, ty);
        b.module.replace_inst(inst, chosen);
    }
}

/// A zero extension gives an unsigned integer.
fn convert(b: &mut Builder<'_>, inst: InstId) {
    let value = b.module.operand(inst, 0);
    if let Some(ty) = b.module.result(inst).map(|result| b.ty(result))
        && let (Some(from), Some(to)) = (b.ty(value).lanes(), ty.lanes())
        && (from.scalar.kind(), to.scalar.kind()) == (ScalarKind::Unsigned, ScalarKind::Signed)
        && from.scalar.bits() < to.scalar.bits()
    {
        let extended = b.convert(ty.with_scalar(to.scalar.unsigned()), value);
        let signed = b.bitcast(ty, extended);
        b.module.replace_inst(inst, signed);
    }
}

/// An index counts as signed, so a narrow unsigned one could turn negative.
fn indices(b: &mut Builder<'_>, inst: InstId) {
    let first = if b.module.op(inst) == Op::Insert {
        2
    } else {
        1
    };
    for position in first..b.module.operands(inst).len() {
        let index = b.module.operand(inst, position);
        if (b.ty(index).as_scalar()).is_some_and(|it| NARROW_UNSIGNED.contains(&it))
            && !b.module.is_constant(index)
        {
            let index = with_32_bits(b, index);
            b.module.set_operand(inst, position, index);
        }
    }
}

fn derivative(b: &mut Builder<'_>, inst: InstId) {
    let value = b.module.operand(inst, 0);
    let single = with_32_bits(b, value);
    if single != value {
        let rate = b.op(b.module.op(inst), &[single]);
        let rate = b.convert(b.ty(value), rate);
        b.module.replace_inst(inst, rate);
    }
}

/// A sampled image that has levels must be asked about one.
fn image_size(b: &mut Builder<'_>, inst: InstId) {
    let handle = b.module.operand(inst, 0);
    let needs_level = b.module.types.as_image(b.ty(handle)).is_some_and(|image| {
        image.usage == ImageUsage::Sampled
            && !image.multisampled
            && image.dimension != Dimension::Buffer
    });
    if needs_level && b.module.operands(inst).len() == 1 {
        let first = b.value(0u32);
        b.module.push_operand(inst, first);
    }
    later_operands(b, inst, None);
}

/// Gives 32 bits to all numbers among the operands after the first, except for a texel.
fn later_operands(b: &mut Builder<'_>, inst: InstId, texel: Option<usize>) {
    for position in (1..b.module.operands(inst).len()).filter(|&at| Some(at) != texel) {
        let value = b.module.operand(inst, position);
        let converted = with_32_bits(b, value);
        if converted != value {
            b.module.set_operand(inst, position, converted);
        }
    }
}

fn with_32_bits(b: &mut Builder<'_>, value: ValueId) -> ValueId {
    let ty = b.ty(value);
    match ty.lanes().and_then(|v| Scalar::new(v.scalar.kind(), 32)) {
        Some(scalar) => b.convert(ty.with_scalar(scalar), value),
        None => value,
    }
}
