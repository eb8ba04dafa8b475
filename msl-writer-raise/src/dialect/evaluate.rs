//! What the dialect's ops do, in terms of core ops, so that the interpreter can run raised modules.

use orchil_core_ir::eval::{Lanes, Machine, Operand, Reference, Value, core_op};
pub(super) use orchil_core_ir::eval::{first_operand, no_effect};
use orchil_core_ir::{
    AtomicOp, Barrier, Dimension, Image, ImageOperands as Has, Op, Reduction, Scalar, ScanMode,
    Scope, Semantics, SubgroupScan, Type, TypeId, evaluators,
};

type Outcome = Option<Operand>;

evaluators! {
    lane = core_op(Op::Access);
    load = core_op(Op::Load);
    store = core_op(Op::Store);
    levels = core_op(Op::ImageLevels);
    samples = core_op(Op::ImageSamples);

    atomic_load = fetch(AtomicOp::Load);
    atomic_store = fetch(AtomicOp::Store);
    atomic_exchange = fetch(AtomicOp::Exchange);
    atomic_add = fetch(AtomicOp::Add);
    atomic_sub = fetch(AtomicOp::Sub);
    atomic_min = fetch(AtomicOp::UnsignedMin);
    atomic_max = fetch(AtomicOp::UnsignedMax);
    atomic_and = fetch(AtomicOp::And);
    atomic_or = fetch(AtomicOp::Or);
    atomic_xor = fetch(AtomicOp::Xor);

    sample = filter(Op::ImageSample(Has::empty()));
    sample_compare = filter(Op::ImageSample(Has::COMPARE));
    gather = filter(Op::ImageGather(Has::empty()));
    gather_compare = filter(Op::ImageGather(Has::COMPARE));

    bias = option(Has::BIAS);
    level = option(Has::LOD);
    gradient = option(Has::GRADIENTS);
    min_lod = option(Has::MIN_LOD);
    component = option(Has::COMPONENT);

    simdgroup_barrier = core_op(SUBGROUP_BARRIER);
    quad_broadcast = core_op(Op::QuadBroadcast);
    broadcast = core_op(Op::SubgroupBroadcast);
    broadcast_first = core_op(Op::SubgroupBroadcastFirst);
    shuffle = core_op(Op::SubgroupShuffle);
    shuffle_xor = core_op(Op::SubgroupShuffleXor);
    shuffle_up = core_op(Op::SubgroupShuffleUp);
    shuffle_down = core_op(Op::SubgroupShuffleDown);
    simd_sum = core_op(scan(Reduction::Add, ScanMode::Reduce));
    simd_product = core_op(scan(Reduction::Mul, ScanMode::Reduce));
    simd_min = core_op(scan(Reduction::Min, ScanMode::Reduce));
    simd_max = core_op(scan(Reduction::Max, ScanMode::Reduce));
    simd_and = core_op(scan(Reduction::And, ScanMode::Reduce));
    simd_or = core_op(scan(Reduction::Or, ScanMode::Reduce));
    simd_xor = core_op(scan(Reduction::Xor, ScanMode::Reduce));
    inclusive_sum = core_op(scan(Reduction::Add, ScanMode::Inclusive));
    inclusive_product = core_op(scan(Reduction::Mul, ScanMode::Inclusive));
    exclusive_sum = core_op(scan(Reduction::Add, ScanMode::Exclusive));
    exclusive_product = core_op(scan(Reduction::Mul, ScanMode::Exclusive));
}

const SUBGROUP_BARRIER: Op = Op::Barrier(Barrier {
    execution: Scope::Subgroup,
    memory: Scope::Subgroup,
    semantics: Semantics::all(),
});

const fn scan(reduction: Reduction, mode: ScanMode) -> Op {
    Op::SubgroupScan(SubgroupScan { reduction, mode })
}

pub(super) fn ballot(m: &mut dyn Machine, _: TypeId, vote: &[Operand]) -> Outcome {
    let words = m
        .apply(Op::SubgroupBallot, TypeId::vector(Scalar::U32, 4), vote)?
        .lanes()?;
    Some(Lanes::single(Scalar::U64, words.bits(1) << 32 | words.bits(0)).into())
}

pub(super) fn barrier(m: &mut dyn Machine, _: TypeId, _: &[Operand]) -> Outcome {
    m.wait_for_workgroup()
}

pub(super) fn zero(_: &mut dyn Machine, _: TypeId, _: &[Operand]) -> Outcome {
    Some(0u32.into())
}

/// A pixel has one sample, at its centre.
pub(super) fn sample_position(_: &mut dyn Machine, _: TypeId, _: &[Operand]) -> Outcome {
    Some(Lanes::from_floats(Scalar::F32, 2, |_| 0.5).into())
}

pub(super) fn reinterpret(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let pointee = m.types().as_pointer(ty)?.pointee;
    Some(operands.first()?.reference()?.view(0, pointee).into())
}

pub(super) fn device_pointer(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let address = m.apply(Op::Bitcast, TypeId::ADDRESS, operands)?;
    m.apply(Op::Dereference(1), ty, &[address])
}

pub(super) fn pick(_: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let (index, choices) = operands.split_first()?;
    choices.get(index.lanes()?.bits(0) as usize).cloned()
}

pub(super) fn clz(_: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let x = operands.first()?.lanes()?;
    let zeros = |lane| (x.bits(lane).leading_zeros() + x.scalar().bits() - 64).into();
    Some(Lanes::from_bits(x.scalar(), x.width(), zeros).into())
}

pub(super) fn ctz(_: &mut dyn Machine, _: TypeId, operands: &[Operand]) -> Outcome {
    let x = operands.first()?.lanes()?;
    let zeros = |lane| x.bits(lane).trailing_zeros().min(x.scalar().bits()).into();
    Some(Lanes::from_bits(x.scalar(), x.width(), zeros).into())
}

pub(super) fn frexp(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let (written, x) = operands.split_last()?;
    let exponent = m.apply(Op::FrexpExponent, ty.with_scalar(Scalar::I32), x)?;
    m.store(written.clone(), exponent)?;
    m.apply(Op::FrexpFraction, ty, x)
}

fn image_of(m: &dyn Machine, texture: &Operand) -> Option<Image> {
    m.types().as_image(texture.reference()?.ty)
}

/// Takes a texel's position, face and layer off the front of `rest`, as one coordinate.
fn take_coordinate(image: Image, rest: &mut &[Operand]) -> Option<Operand> {
    let mut take = || rest.split_off_first()?.lanes();
    let position = take()?;
    let mut layer = 0;
    if image.dimension == Dimension::Cube {
        layer = take()?.bits(0);
    }
    if image.arrayed {
        let faces = if image.dimension == Dimension::Cube {
            6
        } else {
            1
        };
        layer += faces * take()?.bits(0);
    }
    let bits = |lane| {
        position
            .indices()
            .nth(lane)
            .map_or(layer, |it| position.bits(it))
    };
    Some(Lanes::from_bits(Scalar::U32, image.texel_coordinates(), bits).into())
}

/// Takes an atomic object, or a texture and a texel's address, off the front of `rest`.
fn take_cell(m: &mut dyn Machine, rest: &mut &[Operand]) -> Option<Reference> {
    let object = rest.split_off_first()?;
    let Some(image) = image_of(m, object) else {
        let Type::Dialect(_, Some(held)) = m.types()[object.reference()?.ty] else {
            return None;
        };
        return Some(object.reference()?.view(0, held));
    };
    let texel = [object.clone(), take_coordinate(image, rest)?, 0u32.into()];
    m.apply(Op::TexelPointer, TypeId::VOID, &texel)?.reference()
}

/// A texture's atomics take and give four channels, of which only the first counts.
fn first_channel(operand: &Operand) -> Outcome {
    Some(operand.lanes()?.lane(0).into())
}

/// A minimum or maximum goes by the object's signedness.
fn fetch(m: &mut dyn Machine, op: AtomicOp, ty: TypeId, operands: &[Operand]) -> Outcome {
    let mut value_last = operands.to_vec();
    if op == AtomicOp::Store {
        value_last.get_mut(1..)?.rotate_left(1);
    }
    let mut rest = &value_last[..];
    let cell = take_cell(m, &mut rest)?;
    let op = match (op, cell.ty.as_scalar()?.is_signed()) {
        (AtomicOp::UnsignedMin, true) => AtomicOp::SignedMin,
        (AtomicOp::UnsignedMax, true) => AtomicOp::SignedMax,
        _ => op,
    };
    let old = m.atomic(op, cell, rest.first().and_then(first_channel).as_slice())?;
    match ty {
        TypeId::VOID => Some(Operand::Void),
        _ => m.apply(Op::Construct, ty, &[old]),
    }
}

/// It never fails spuriously. The variable with the expected value receives what was found.
pub(super) fn atomic_compare(m: &mut dyn Machine, _: TypeId, mut rest: &[Operand]) -> Outcome {
    let cell = take_cell(m, &mut rest)?;
    let [variable, desired] = rest else {
        return None;
    };
    let variable = variable.reference()?.view(0, cell.ty);
    let expected = m.apply(Op::Load, cell.ty, &[variable.into()])?;
    let values = [expected.clone(), first_channel(desired)?];
    let found = m.atomic(AtomicOp::CompareExchange, cell, &values)?;
    m.store(variable, found.clone())?;
    Some((found == expected).into())
}

/// An option such as `level(2)`, as the flag that it sets and then its arguments.
fn option(_: &mut dyn Machine, flag: Has, _: TypeId, operands: &[Operand]) -> Outcome {
    let arguments = operands.iter().filter_map(Operand::data).cloned();
    let parts = [u32::from(flag.bits()).into()].into_iter().chain(arguments);
    Some(parts.collect::<Value>().into())
}

/// After the texture, the sampler and the position come a layer and a reference where they apply,
/// and then options and an offset.
fn filter(m: &mut dyn Machine, op: Op, ty: TypeId, operands: &[Operand]) -> Outcome {
    let [texture, _, position, rest @ ..] = operands else {
        return None;
    };
    let (image, position, mut rest) = (image_of(m, texture)?, position.lanes()?, rest);
    let layer = match image.arrayed {
        true => rest.split_off_first()?.lanes()?.bits(0) as f64,
        false => 0.0,
    };
    let along = |axis| {
        position
            .indices()
            .nth(axis)
            .map_or(layer, |it| position.float(it))
    };
    let coordinate = Lanes::from_floats(Scalar::F32, image.sample_coordinates(), along);

    let mut optional = Vec::new();
    if op.image_operands()?.contains(Has::COMPARE) {
        optional.push((Has::COMPARE, rest.split_off_first()?.clone()));
    }
    for operand in rest {
        let Some((flag, arguments)) = operand.data()?.parts().split_first() else {
            optional.push((Has::OFFSET, operand.clone()));
            continue;
        };
        let flag = Has::from_bits(flag.lanes()?.bits(0) as u16)?;
        optional.extend(arguments.iter().map(|it| (flag, it.clone().into())));
    }
    optional.sort_by_key(|(flag, _)| flag.bits());
    let (present, optional): (Has, Vec<Operand>) = optional.into_iter().unzip();
    let op = match op {
        Op::ImageGather(_) => Op::ImageGather(present),
        _ => Op::ImageSample(present),
    };
    m.apply(
        op,
        ty,
        &[vec![texture.clone(), coordinate.into()], optional].concat(),
    )
}

/// What the argument after a texel's address means, if there is one.
fn plane_flag(image: Image, rest: &[Operand]) -> Has {
    match (rest.is_empty(), image.multisampled) {
        (true, _) => Has::empty(),
        (false, true) => Has::SAMPLE,
        (false, false) => Has::LOD,
    }
}

pub(super) fn read(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let (texture, mut rest) = operands.split_first()?;
    let image = image_of(m, texture)?;
    let front = [texture.clone(), take_coordinate(image, &mut rest)?];
    m.apply(
        Op::ImageLoad(plane_flag(image, rest)),
        ty,
        &[&front, rest].concat(),
    )
}

pub(super) fn write(m: &mut dyn Machine, ty: TypeId, operands: &[Operand]) -> Outcome {
    let ([texture, texel], mut rest) = operands.split_first_chunk()?;
    let image = image_of(m, texture)?;
    let front = [
        texture.clone(),
        take_coordinate(image, &mut rest)?,
        texel.clone(),
    ];
    m.apply(
        Op::ImageStore(plane_flag(image, rest)),
        ty,
        &[&front, rest].concat(),
    )
}

/// One axis of the size. Any axis past the last is the last, which counts the layers.
pub(super) fn size<const AXIS: usize>(
    m: &mut dyn Machine,
    _: TypeId,
    operands: &[Operand],
) -> Outcome {
    let ty = TypeId::vector(
        Scalar::U32,
        image_of(m, operands.first()?)?.size_components(),
    );
    Some(
        m.apply(Op::ImageSize, ty, operands)?
            .lanes()?
            .lane(AXIS)
            .into(),
    )
}
