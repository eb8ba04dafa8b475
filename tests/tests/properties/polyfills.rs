//! Polyfills agree with the ops that they replace on any operands, not only on the tame floats of
//! generated modules: huge, subnormal, infinite and NaN ones too.

use orchil_core_ir::eval::{Lanes, Value, evaluate};
use orchil_core_ir::{
    AddressSpace, Attributes, Binding, Builder, EntryPoint, Extent, InstFlags, Module, Op, Scalar,
    Stage, TypeId, ValueId,
};
use orchil_core_transform::{Polyfills, polyfill};
use orchil_interpreter::{Inputs, Resource, run};
use proptest::prelude::*;
use proptest::sample::select;

use crate::check::{Verdict, fail, holds};

/// The ops whose polyfills are exact. Vulkan lets the others round.
const OPS: &[Op] = {
    use Op::*;
    &[
        Mod,
        Rem,
        MulHigh,
        ExtractBits,
        InsertBits,
        BitCount,
        BitReverse,
        FindLsb,
        FindMsb,
        Sign,
        OrderedNe,
        FrexpFraction,
        FrexpExponent,
        Ldexp,
        ModfFraction,
        QuantizeToF16,
        Trunc,
        Floor,
        Ceil,
        RoundEven,
        Fract,
        IsNan,
        IsInf,
        Step,
        Sqrt,
        PackSnorm2,
        PackUnorm2,
        PackSnorm4,
        PackUnorm4,
        UnpackSnorm2,
        UnpackUnorm2,
        UnpackSnorm4,
        UnpackUnorm4,
    ]
};

fn edgy(scalar: Scalar, noise: u64) -> u64 {
    let (choice, top) = ((noise % 251) as usize, 1u64 << (scalar.bits() - 1));
    let float = |number| Lanes::from_floats(scalar, 1, |_| number).bits(0);
    let edges = [
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
        -0.0,
        4_294_967_296.5,
    ];
    match choice % 8 {
        0 => [0, 1, u64::MAX, top, top - 1][choice % 5],
        1 if scalar.is_float() => float(edges[choice % 5]),
        2 if scalar.is_float() => float(f64::from(noise as i8) / 4.0),
        3 if scalar.is_float() => float(f64::from(noise as i32) / 1e9),
        1..=4 => (noise & scalar.mask()) >> (choice as u32 % scalar.bits()),
        _ => noise,
    }
}

fn operands(op: Op, scalar: Scalar, width: u8, noise: &[u64]) -> Vec<Lanes> {
    let any = |first: usize| Lanes::from_bits(scalar, width, |i| edgy(scalar, noise[first + i]));
    let room = u64::from(scalar.bits()) + 1;
    let offset = (noise[8] % (2 * room)).saturating_sub(room);
    let count = (noise[9] % (2 * room)).min(room - 1 - offset);
    let [offset, count] = [offset, count].map(|bits| Lanes::single(Scalar::U32, bits));
    let exponent = |lane: usize| (noise[4 + lane] as i16 >> (4 + noise[8] % 8)) as u64;
    match op {
        Op::Mod | Op::Rem | Op::MulHigh | Op::OrderedNe | Op::Step => vec![any(0), any(4)],
        Op::ExtractBits => vec![any(0), offset, count],
        Op::InsertBits => vec![any(0), any(4), offset, count],
        Op::Ldexp => vec![any(0), Lanes::from_bits(Scalar::I32, width, exponent)],
        _ => vec![any(0)],
    }
}

/// Runs the polyfill of an op, and gives its result and the op's own, if that is defined.
fn both_results(op: Op, operands: &[Lanes]) -> Verdict<Option<[Lanes; 2]>> {
    let values: Vec<Value> = operands.iter().map(|&lanes| lanes.into()).collect();
    let constants_in = |module: &mut Module| -> Vec<ValueId> {
        let constant = |(lanes, value): (&Lanes, _)| module.value_constant(lanes.ty(), value);
        operands.iter().zip(&values).filter_map(constant).collect()
    };
    let mut module = Module::new();
    let constants = constants_in(&mut module);
    let own = module
        .infer(op, &constants)
        .ok()
        .and_then(|ty| evaluate(op, ty, &values));
    let Some(own) = own
        .filter(|it| it.is_defined)
        .and_then(|it| it.value.lanes())
    else {
        return Ok(None);
    };
    let actual = run_polyfilled(own.ty(), |b| {
        let constants = constants_in(b.module);
        b.op(op, &constants)
    })?;
    Ok(Some([actual, own]))
}

/// Runs a shader that computes one scalar or vector, with all polyfills applied.
fn run_polyfilled(ty: TypeId, compute: impl FnOnce(&mut Builder<'_>) -> ValueId) -> Verdict<Lanes> {
    let mut module = Module::new();
    let main = module.add_function("main", TypeId::VOID);
    let mut entry = EntryPoint::new(Stage::Compute);
    entry.modes.workgroup_size = Some([Extent::Fixed(1); 3]);
    module[main].entry_point = Some(Box::new(entry));
    let mut b = Builder::in_function(&mut module, main);
    let binding = Binding::default();
    let out = b.module_var(
        "out",
        AddressSpace::Storage,
        ty,
        Attributes::binding(binding),
    );
    let result = compute(&mut b);
    b.store(out, result);
    b.ret(None);
    polyfill(&mut module, Polyfills::all()).map_err(fail)?;

    let mut inputs = Inputs::default();
    inputs.buffers.insert(binding.into(), vec![0; 40]);
    let outputs = run(&module, main, &inputs).map_err(fail)?;
    let lanes = ty.lanes().unwrap();
    let (bytes, size) = (
        &outputs.buffers[&Resource::from(binding)],
        lanes.scalar.bytes() as usize,
    );
    let bits = |lane: usize| {
        bytes[lane * size..]
            .first_chunk()
            .map_or(0, |it| u64::from_le_bytes(*it))
    };
    Ok(Lanes::from_bits(lanes.scalar, lanes.width, bits))
}

/// A square root may be one step off, and `ldexp` may round twice on its way to a subnormal.
fn agree(op: Op, actual: Lanes, own: Lanes) -> bool {
    let steps = u64::from(matches!(op, Op::Sqrt | Op::Ldexp));
    let (a, b) = (actual.float(0), own.float(0));
    actual.bits(0).abs_diff(own.bits(0)) <= steps
        || (own.scalar().is_float() && (a == b || (a.is_nan() && b.is_nan())))
}

/// The property passes over operands that an op does not take, so it could pass over a whole op.
#[test]
fn every_op_is_compared_on_some_operands() {
    for &op in OPS {
        let is_compared = |scalar, width| {
            let operands = operands(op, scalar, width, &[5; 10]);
            both_results(op, &operands).unwrap().is_some()
        };
        let mut scalars = Scalar::ALL[1..].iter();
        let has_width = |&scalar: &Scalar| (1..=4).any(|width| is_compared(scalar, width));
        assert!(scalars.any(has_width), "{op:?}");
    }
}

#[test]
fn exact_polyfills_agree_on_any_operands() {
    let case = (select(&Scalar::ALL[1..]), 1..=4u8, any::<[u64; 10]>());
    holds(&case, |(scalar, width, noise)| {
        for &op in OPS {
            let operands = operands(op, scalar, width, &noise);
            let is_nan = |lane| scalar.is_float() && operands[0].float(lane).is_nan();
            let result_is_word = op.name().starts_with("pack_");
            let is_open = (scalar.is_float() && matches!(op, Op::Mod | Op::Rem))
                || (result_is_word && operands[0].indices().any(is_nan));
            let Some([actual, own]) = both_results(op, &operands)?.filter(|_| !is_open) else {
                continue;
            };
            let agrees = own
                .indices()
                .all(|lane| agree(op, actual.lane(lane), own.lane(lane)));
            prop_assert!(agrees, "{op:?} of {operands:?} is {own:?}, not {actual:?}");
        }
        Ok(())
    });
}

/// The polyfill leaves a conversion that any rounding must give the same half for.
#[test]
fn rounding_to_half_leaves_an_exact_conversion() {
    let case = (select(&[Scalar::F32, Scalar::F64][..]), any::<[u64; 4]>());
    holds(&case, |(scalar, noise)| {
        // Most lie between two neighbouring halves: at the tie, or a step of their own type off it.
        let near_tie = |noise: u64| {
            let half = |bits| Lanes::single(Scalar::F16, bits & 0xffff).float(0);
            let tie = (half(noise) + half(noise.wrapping_add(1)).clamp(-65536.0, 65536.0)) / 2.0;
            let bits = Lanes::from_floats(scalar, 1, |_| tie).bits(0);
            bits.wrapping_add((noise >> 16) % 3).wrapping_sub(1)
        };
        let operand = Lanes::from_bits(scalar, 4, |lane| match lane {
            0 => edgy(scalar, noise[0]),
            1 => near_tie(noise[1] & !0x7c00),
            _ => near_tie(noise[lane]),
        });
        let nearest = Lanes::from_floats(Scalar::F16, 4, |lane| operand.float(lane));
        let singles = TypeId::vector(Scalar::F32, 4);
        let rounded = run_polyfilled(singles, |b| {
            let x = b.module.value_constant(operand.ty(), &operand.into());
            b.flags = InstFlags::PRECISE;
            let half = b.convert(nearest.ty(), x.unwrap());
            b.flags = InstFlags::empty();
            let widened = b.convert(singles, half);
            polyfill(b.module, Polyfills::NEAREST_HALF).unwrap();
            let input = |value| b.module.operand(b.module.def(value).unwrap(), 0);
            input(input(widened))
        })?;
        for lane in 0..4 {
            let (actual, own) = (rounded.float(lane), nearest.float(lane));
            let is_same = actual.to_bits() == own.to_bits() || (actual.is_nan() && own.is_nan());
            prop_assert!(is_same, "{} gave {actual}, not {own}", operand.float(lane));
        }
        Ok(())
    });
}
