//! What the intrinsics do, in terms of core ops, so that the interpreter can run raised modules.

use orchil_core_ir::eval::{Lanes, Machine, Operand, Reference, core_op};
pub(super) use orchil_core_ir::eval::{first_operand, no_effect};
use orchil_core_ir::{
    AtomicOp, Dimension, Image, ImageOperands as Has, Op, Reduction, Scalar, ScanMode,
    SubgroupScan, TypeId, evaluators,
};

type Outcome = Option<Operand>;

evaluators! {
    select = core_op(Op::Select);
    and = core_op(Op::And);
    or = core_op(Op::Or);
    mad = core_op(Op::Fma);
    member = core_op(Op::Access);
    reverse_bits = core_op(Op::BitReverse);
    sign = retyped(Op::Sign);
    count_bits = retyped(Op::BitCount);
    first_bit_low = retyped(Op::FindLsb);
    first_bit_high = retyped(Op::FindMsb);

    atomic_add = interlocked([AtomicOp::Add; 2]);
    atomic_and = interlocked([AtomicOp::And; 2]);
    atomic_or = interlocked([AtomicOp::Or; 2]);
    atomic_xor = interlocked([AtomicOp::Xor; 2]);
    atomic_min = interlocked([AtomicOp::UnsignedMin, AtomicOp::SignedMin]);
    atomic_max = interlocked([AtomicOp::UnsignedMax, AtomicOp::SignedMax]);
    exchange = interlocked([AtomicOp::Exchange; 2]);
    compare_exchange = interlocked([AtomicOp::CompareExchange; 2]);

    sample = filter(Op::ImageSample(Has::empty()));
    sample_bias = filter(Op::ImageSample(Has::BIAS));
    sample_level = filter(Op::ImageSample(Has::LOD));
    sample_grad = filter(Op::ImageSample(Has::GRADIENTS));
    sample_cmp = filter(Op::ImageSample(Has::COMPARE));
    sample_cmp_bias = filter(Op::ImageSample(Has::COMPARE | Has::BIAS));
    sample_cmp_level = filter(Op::ImageSample(Has::COMPARE | Has::LOD));
    sample_cmp_grad = filter(Op::ImageSample(Has::COMPARE | Has::GRADIENTS));
    gather_cmp = filter(Op::ImageGather(Has::COMPARE));

    wave_sum = core_op(scan(Reduction::Add, ScanMode::Reduce));
    wave_product = core_op(scan(Reduction::Mul, ScanMode::Reduce));
    wave_min = core_op(scan(Reduction::Min, ScanMode::Reduce));
    wave_max = core_op(scan(Reduction::Max, ScanMode::Reduce));
    wave_and = core_op(scan(Reduction::And, ScanMode::Reduce));
    wave_or = core_op(scan(Reduction::Or, ScanMode::Reduce));
    wave_xor = core_op(scan(Reduction::Xor, ScanMode::Reduce));
    prefix_sum = core_op(scan(Reduction::Add, ScanMode::Exclusive));
    prefix_product = core_op(scan(Reduction::Mul, ScanMode::Exclusive));
    count_votes = of_votes(Op::BallotCount);
    count_lower_votes = of_votes(Op::BallotCountExclusive);
    lane_count = of_all_lanes(Op::BallotCount);
    lane_index = of_all_lanes(Op::BallotCountExclusive);
}

const fn scan(reduction: Reduction, mode: ScanMode) -> Op {
    Op::SubgroupScan(SubgroupScan { reduction, mode })
}

fn of_votes(m: &mut dyn Machine, op: Op, ty: TypeId, vote: &[Operand]) -> Outcome {
    let ballot = m.apply(Op::SubgroupBallot, TypeId::vector(Scalar::U32, 4), vote)?;
    m.apply(op, ty, &[ballot])
}

fn of_all_lanes(m: &mut dyn Machine, op: Op, ty: TypeId, _: &[Operand]) -> Outcome {
    m.apply(
        op,
        ty,
        &[Lanes::from_bits(Scalar::U32, 4, |_| u64::MAX).into()],
    )
}

/// A core op whose result HLSL gives as another type.
fn retyped(m: &mut dyn Machine, op: Op, ty: TypeId, operands: &[Operand]) -> Outcome {
    let result = m.apply(op, operands.first()?.lanes()?.ty(), operands)?;
    m.apply(Op::Convert, ty, &[result])
}

pub(super) fn sync(m: &mut dyn Machine, _: TypeId, _: &[Operand]) -> Outcome {
    m.wait_for_workgroup()
}

pub(super) fn saturate(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let x = operands.first()?.lanes()?;
    let bound = |number| Lanes::from_floats(x.scalar(), x.width(), |_| number).into();
    m.apply(Op::NClamp, ty, &[x.into(), bound(0.0), bound(1.0)])
}

pub(super) fn f32_to_f16(_: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let x = operands.first()?.lanes()?;
    let halves = Lanes::from_floats(Scalar::F16, x.width(), |lane| x.float(lane));
    Some(Lanes::from_bits(Scalar::U32, x.width(), |lane| halves.bits(lane)).into())
}

pub(super) fn f16_to_f32(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let x = operands.first()?.lanes()?;
    let halves = Lanes::from_bits(Scalar::F16, x.width(), |lane| x.bits(lane));
    m.apply(Op::Convert, ty, &[halves.into()])
}

pub(super) fn as_double(_: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let (low, high) = (operands.first()?.lanes()?, operands.get(1)?.lanes()?);
    let bits = |lane| high.bits(lane) << 32 | low.bits(lane);
    Some(Lanes::from_bits(Scalar::F64, ty.width(), bits).into())
}

pub(super) fn split_double(m: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let [double, low, high] = operands else {
        return None;
    };
    let x = double.lanes()?;
    let words = |shift: u32| Lanes::from_bits(Scalar::U32, x.width(), |lane| x.bits(lane) >> shift);
    m.store(low.clone(), words(0))?;
    m.store(high.clone(), words(32))
}

/// A structured buffer is a block whose only member is the array.
pub(super) fn element(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let [buffer, index] = operands else {
        return None;
    };
    m.apply(
        Op::Access,
        ty,
        &[buffer.clone(), 0u32.into(), index.clone()],
    )
}

fn image_of(m: &dyn Machine, object: &Operand) -> Option<Image> {
    m.types().as_image(object.reference()?.ty)
}

/// A place in a byte-address buffer. The hardware ignores the bits that would misalign it.
fn byte_address(m: &dyn Machine, operands: &[Operand], ty: TypeId) -> Option<Reference> {
    let (buffer, offset) = (operands.first()?.reference()?, operands.get(1)?.lanes()?);
    let alignment = u64::from(m.types().align(ty));
    Some(buffer.view(offset.bits(0) / alignment * alignment, ty))
}

pub(super) fn load(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let Some(image) = image_of(m, operands.first()?) else {
        return m.apply(Op::Load, ty, &[byte_address(m, operands, ty)?.into()]);
    };
    let (position, axes) = (operands.get(1)?.lanes()?, image.texel_coordinates());
    if position.width() == axes {
        return load_texel(m, ty, operands);
    }
    let coordinate = Lanes::from_bits(position.scalar(), axes, |lane| position.bits(lane));
    let level = position.lane(axes.into());
    let arguments = [operands[0].clone(), coordinate.into(), level.into()];
    m.apply(Op::ImageLoad(Has::LOD), ty, &arguments)
}

pub(super) fn store(m: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let value = operands.get(2)?.lanes()?;
    m.store(byte_address(m, operands, value.ty())?, value)
}

fn sample_flag(m: &dyn Machine, operands: &[Operand]) -> Option<Has> {
    let is_multisampled = image_of(m, operands.first()?)?.multisampled;
    Some(if is_multisampled {
        Has::SAMPLE
    } else {
        Has::empty()
    })
}

pub(super) fn load_texel(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    m.apply(Op::ImageLoad(sample_flag(m, operands)?), ty, operands)
}

pub(super) fn store_texel(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let mut texel_first = operands.to_vec();
    texel_first.get_mut(2..)?.rotate_right(1);
    m.apply(Op::ImageStore(sample_flag(m, operands)?), ty, &texel_first)
}

/// Writes a buffer's size or number of elements, or an image's size and then its levels or samples,
/// to the pointers.
pub(super) fn dimensions(m: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let (object, rest) = operands.split_first()?;
    let Some(image) = image_of(m, object) else {
        let buffer = object.reference()?;
        let types = m.types();
        let unit = match (rest, types.members(buffer.ty)) {
            ([_count, _stride], [elements]) => types.stride(types.as_array(elements.ty)?),
            _ => 1,
        };
        let size = m.object_size(buffer)? / unit as u32;
        return m.store(rest.first()?.clone(), size);
    };
    let (query, outputs) = operands.split_at(1 + usize::from(rest.first()?.data().is_some()));
    let ty = TypeId::vector(Scalar::U32, image.size_components());
    let size = m.apply(Op::ImageSize, ty, query)?.lanes()?;
    let count = if image.multisampled {
        Op::ImageSamples
    } else {
        Op::ImageLevels
    };
    let count = m.apply(count, TypeId::U32, &query[..1])?;
    let answers = size.indices().map(|axis| size.lane(axis).into());
    for (output, answer) in outputs.iter().zip(answers.chain([count])) {
        m.store(output.clone(), answer)?;
    }
    Some(Operand::Void)
}

/// `ops` are for unsigned and for signed values. A buffer is followed by an offset.
fn interlocked(
    m: &mut dyn Machine,
    ops: [AtomicOp; 2],
    _: TypeId,
    operands: &[Operand],
) -> Outcome {
    let mut cell = operands.first()?.reference()?;
    let mut rest = &operands[1..];
    if cell.ty.as_scalar().is_none() {
        rest = rest.get(1..)?;
        cell = byte_address(m, operands, rest.first()?.lanes()?.ty())?;
    }
    let op = ops[usize::from(cell.ty.as_scalar()?.is_signed())];
    let (values, original) =
        rest.split_at_checked(1 + usize::from(op == AtomicOp::CompareExchange))?;
    let old = m.atomic(op, cell, values)?;
    match original.first() {
        Some(original) => m.store(original.clone(), old),
        None => Some(Operand::Void),
    }
}

/// After the texture, the sampler, the coordinate and what `op` names come an optional offset,
/// which a cube lacks, and an optional least level.
fn filter(m: &mut dyn Machine, op: Op, ty: TypeId, operands: &[Operand]) -> Outcome {
    let mut present = op.image_operands()?;
    let named = present.iter().count() + usize::from(present.contains(Has::GRADIENTS));
    let is_cube = image_of(m, operands.first()?)?.dimension == Dimension::Cube;
    let optional = &[Has::OFFSET, Has::MIN_LOD][usize::from(is_cube)..];
    present.extend(
        optional
            .get(..operands.len().checked_sub(3 + named)?)?
            .iter()
            .copied(),
    );
    let op = match op {
        Op::ImageGather(_) => Op::ImageGather(present),
        _ => Op::ImageSample(present),
    };
    m.apply(op, ty, &[&operands[..1], &operands[2..]].concat())
}

pub(super) fn gather<const CHANNEL: u32>(
    m: &mut dyn Machine,
    ty: TypeId,
    operands: &[Operand],
) -> Outcome {
    let (front, back) = operands.split_at_checked(3)?;
    let operands = [front, &[CHANNEL.into()], back].concat();
    filter(m, Op::ImageGather(Has::COMPONENT), ty, &operands)
}
