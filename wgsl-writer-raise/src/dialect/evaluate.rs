//! What the dialect's ops do, in terms of core ops, so that the interpreter can run raised modules.

use orchil_core_ir::eval::{Lanes, Machine, Operand};
use orchil_core_ir::{
    AtomicOp, Image, ImageOperands as Has, ImageUsage, Op, Scalar, TypeId, evaluators,
};

type Outcome = Option<Operand>;

evaluators! {
    sample = filter(Op::ImageSample(Has::empty()));
    sample_bias = filter(Op::ImageSample(Has::BIAS));
    sample_level = filter(Op::ImageSample(Has::LOD));
    sample_grad = filter(Op::ImageSample(Has::GRADIENTS));
    sample_compare = filter(Op::ImageSample(Has::COMPARE));
    sample_compare_level = filter(Op::ImageSample(Has::COMPARE | Has::LOD));
    gather_compare = filter(Op::ImageGather(Has::COMPARE));
}

fn image_of(m: &dyn Machine, operands: &[Operand]) -> Option<Image> {
    m.types().as_image(operands.first()?.reference()?.ty)
}

/// Joins the coordinate and the layer that `arguments` start with, and gives the rest too.
fn coordinate(image: Image, arguments: &[Operand]) -> Option<(Operand, &[Operand])> {
    let (position, rest) = arguments.split_first()?;
    if !image.arrayed {
        return Some((position.clone(), rest));
    }
    let (position, layer) = (position.lanes()?, rest.first()?.lanes()?);
    let layer = match position.scalar() {
        Scalar::F32 => (layer.integer(0) as f32).to_bits().into(),
        _ => layer.bits(0),
    };
    let joined = Lanes::from_bits(position.scalar(), position.width() + 1, |lane| {
        match lane < position.width().into() {
            true => position.bits(lane),
            false => layer,
        }
    });
    Some((joined.into(), &rest[1..]))
}

/// Applies an op that gives four channels, of which a depth texture has only the first.
fn texel(m: &mut dyn Machine, op: Op, ty: TypeId, operands: &[Operand]) -> Outcome {
    let channels = m.apply(op, TypeId::vector(ty.lanes()?.scalar, 4), operands)?;
    Some(match ty.width() {
        1 => channels.lanes()?.lane(0).into(),
        _ => channels,
    })
}

fn filter(m: &mut dyn Machine, op: Op, ty: TypeId, operands: &[Operand]) -> Outcome {
    let (coordinate, rest) = coordinate(image_of(m, operands)?, operands.get(2..)?)?;
    let mut present = op.image_operands()?;
    let mut rest = rest.to_vec();
    if present.contains(Has::COMPARE | Has::LOD) {
        rest.insert(1, Lanes::from_bits(Scalar::F32, 1, |_| 0).into());
    } else if present.contains(Has::LOD) {
        rest[0] = m.apply(Op::Convert, TypeId::F32, &rest[..1])?;
    }
    let named = present.iter().count() + usize::from(present.contains(Has::GRADIENTS));
    present.set(Has::OFFSET, rest.len() > named);
    let operands = [&[operands[0].clone(), coordinate], &rest[..]].concat();
    match op {
        Op::ImageGather(_) => m.apply(Op::ImageGather(present), ty, &operands),
        _ if present.contains(Has::COMPARE) => m.apply(Op::ImageSample(present), ty, &operands),
        _ => texel(m, Op::ImageSample(present), ty, &operands),
    }
}

pub(super) fn gather(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let (channel, rest) = match operands.split_first()? {
        (Operand::Data(channel), rest) => (channel.clone().into(), rest),
        _ => (0u32.into(), operands),
    };
    let mut operands = rest.to_vec();
    operands.insert(3 + usize::from(image_of(m, rest)?.arrayed), channel);
    filter(m, Op::ImageGather(Has::COMPONENT), ty, &operands)
}

pub(super) fn load(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let image = image_of(m, operands)?;
    let (coordinate, rest) = coordinate(image, &operands[1..])?;
    let present = match image.usage {
        _ if image.multisampled => Has::SAMPLE,
        ImageUsage::Sampled => Has::LOD,
        _ => Has::empty(),
    };
    let operands = [&[operands[0].clone(), coordinate], rest].concat();
    texel(m, Op::ImageLoad(present), ty, &operands)
}

pub(super) fn store(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let (coordinate, rest) = coordinate(image_of(m, operands)?, &operands[1..])?;
    let operands = [&[operands[0].clone(), coordinate], rest].concat();
    m.apply(Op::ImageStore(Has::empty()), ty, &operands)
}

fn size(m: &mut dyn Machine, operands: &[Operand]) -> Option<Lanes> {
    let ty = TypeId::vector(Scalar::U32, image_of(m, operands)?.size_components());
    m.apply(Op::ImageSize, ty, operands)?.lanes()
}

pub(super) fn dimensions(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let size = size(m, operands)?;
    Some(Lanes::from_bits(Scalar::U32, ty.width(), |axis| size.bits(axis)).into())
}

pub(super) fn num_layers(m: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let size = size(m, operands)?;
    Some(size.lane(usize::from(size.width()) - 1).into())
}

pub(super) fn uniform_load(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    m.wait_for_workgroup()?;
    let value = m.apply(Op::Load, ty, operands)?;
    m.wait_for_workgroup()?;
    Some(value)
}

/// The result is held as two lanes: the old value, and the expected one.
pub(super) fn exchange(m: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let (cell, values) = operands.split_first()?;
    let old = m.atomic(AtomicOp::CompareExchange, cell.reference()?, values)?;
    let both = [old.lanes()?, values.first()?.lanes()?];
    Some(Lanes::from_bits(both[0].scalar(), 2, |lane| both[lane].bits(0)).into())
}

pub(super) fn old_value(_: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    Some(operands.first()?.lanes()?.lane(0).into())
}

pub(super) fn exchanged(_: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let both = operands.first()?.lanes()?;
    Some(Lanes::from_bits(Scalar::Bool, 1, |_| (both.bits(0) == both.bits(1)).into()).into())
}
