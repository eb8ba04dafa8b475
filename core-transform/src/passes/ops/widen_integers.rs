//! Computes with 8- and 16-bit integers in 32 bits, for targets that have only those.
//!
//! Each value is kept sign-extended or zero-extended, so most ops need no change. One that can
//! overflow is followed by a wrap.
//!
//! ```text
//! %sum:u8 = add %a, %b      =>      %1:u32 = add %a, %b
//!                                   %sum:u32 = and %1, 255u
//! ```

use orchil_core_ir::{
    Builder, InstId, Module, Op, Opcode, Reduction, Scalar, TypeId, ValueId, Vector,
};
use smallvec::SmallVec;

use crate::passes::support::map_types;
use crate::{Error, Polyfills, polyfill};

const NARROW: &[Scalar] = &[Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16];

/// The ops whose result in 32 bits may lie outside the range of the narrow type.
const OVERFLOWING: &[Opcode] = &[
    Opcode::Add,
    Opcode::Sub,
    Opcode::Mul,
    Opcode::Neg,
    Opcode::Not,
    Opcode::Shl,
    Opcode::Abs,
    Opcode::Dot,
    Opcode::InsertBits,
    Opcode::Convert,
    Opcode::SubgroupScan,
];

const HALVES: TypeId = TypeId::vector(Scalar::F16, 2);

/// An instruction, with the types that its first operand and its result had.
struct Narrow {
    inst: InstId,
    from: Vector,
    to: Vector,
}

/// Leaves no 8- or 16-bit integer. A buffer that holds any must have been through
/// [`buffer_as_words`](crate::buffer_as_words), since its layout would change.
pub fn widen_integers(module: &mut Module) -> Result<(), Error> {
    if !module.may_compute_with(NARROW) && !module.types.holds_any(NARROW) {
        return Ok(());
    }
    polyfill(
        module,
        Polyfills::MUL_HIGH | Polyfills::BIT_SCANS_IN_32_BITS,
    )?;
    extend_cases(module);
    let describe = |inst| {
        let from = module.ty(module.operand(inst, 0)).lanes()?;
        let to = module.result_ty(inst).lanes()?;
        let is_narrow = NARROW.contains(&from.scalar) || NARROW.contains(&to.scalar);
        is_narrow.then_some(Narrow { inst, from, to })
    };
    let candidates = module.find_by_code(|op| op == Opcode::Bitcast || OVERFLOWING.contains(&op));
    let narrow: Vec<Narrow> = candidates.into_iter().filter_map(describe).collect();
    map_types(module, |_, ty| match ty.lanes() {
        Some(lanes) => ty.with_scalar(widened(lanes.scalar)),
        None => ty,
    });
    for Narrow { inst, from, to } in narrow {
        let (op, operands) = (module.op(inst), module.operands_vec(inst));
        let b = &mut Builder::before(module, inst);
        let ty = b.module.result_ty(inst);
        let value = match op {
            Op::Bitcast => bitcast(b, operands[0], from, to),
            Op::Convert => b.convert(ty, operands[0]),
            _ => b.typed(op, ty, &operands),
        };
        let value = match op {
            Op::SubgroupScan(scan) if matches!(scan.reduction, Reduction::Min | Reduction::Max) => {
                saturate(b, value, to.scalar)
            }
            _ => wrap(b, value, to.scalar),
        };
        module.replace_inst(inst, value);
        Error::check_growth(module)?;
    }
    Ok(())
}

fn widened(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::I8 | Scalar::I16 => Scalar::I32,
        Scalar::U8 | Scalar::U16 => Scalar::U32,
        _ => scalar,
    }
}

fn extend_cases(module: &mut Module) {
    for switch in module.find_codes(&[Opcode::Switch]) {
        let selector = module.ty(module.operand(switch, 0)).as_scalar();
        if let Some(scalar @ (Scalar::I8 | Scalar::I16)) = selector {
            let cases = module.cases_mut(switch).iter_mut();
            for bits in cases.flat_map(|case| &mut case.values) {
                *bits = scalar.sign_extend(*bits) as u64 & Scalar::I32.mask();
            }
        }
    }
}

/// Extends the low bits of `value` as a number of type `scalar` is extended.
fn wrap(b: &mut Builder<'_>, value: ValueId, scalar: Scalar) -> ValueId {
    let ty = b.ty(value);
    if !NARROW.contains(&scalar) {
        value
    } else if scalar.is_signed() {
        let unused = b.splat(32 - scalar.bits(), ty.width());
        let raised = b.shl(value, unused);
        b.shr(raised, unused)
    } else {
        let mask = b.module.splat_bits(ty, scalar.mask());
        b.and(value, mask)
    }
}

/// The first lane of an exclusive minimum or maximum gets the extreme of the wide type.
fn saturate(b: &mut Builder<'_>, value: ValueId, scalar: Scalar) -> ValueId {
    let highest = scalar.mask() >> u32::from(scalar.is_signed());
    let lowest = if scalar.is_signed() { !highest } else { 0 };
    let [low, high] = [lowest, highest].map(|bits| b.module.splat_bits(b.ty(value), bits));
    b.clamp(value, low, high)
}

/// Regroups the bits of `value`. Those above the width of a narrow result are left for the wrap.
fn bitcast(b: &mut Builder<'_>, value: ValueId, from: Vector, to: Vector) -> ValueId {
    let ty = TypeId::vector(widened(to.scalar), to.width);
    if from.width == to.width && from.scalar.is_integer() && to.scalar.is_integer() {
        return b.bitcast(ty, value);
    }
    let words = pack(b, value, from);
    if to.scalar.bits() >= 32 {
        let words = b.construct(TypeId::vector(Scalar::U32, words.len() as u8), &words);
        return b.bitcast(ty, words);
    }
    let component = |lane: u32| {
        let bit = lane * to.scalar.bits();
        let word = words[(bit / 32) as usize];
        if to.scalar == Scalar::F16 {
            let halves = b.bitcast(HALVES, word);
            return b.access(halves, [lane % 2]);
        }
        let lowered = match bit % 32 {
            0 => word,
            shift => b.shr(word, shift),
        };
        b.bitcast(TypeId::of(widened(to.scalar)), lowered)
    };
    let components: SmallVec<[ValueId; 4]> = (0..to.width.into()).map(component).collect();
    b.construct(ty, &components)
}

/// The bits of a value as words, lowest first.
fn pack(b: &mut Builder<'_>, value: ValueId, lanes: Vector) -> SmallVec<[ValueId; 2]> {
    let bits = lanes.scalar.bits();
    if bits >= 32 {
        let count = lanes.width * (bits / 32) as u8;
        let words = b.bitcast(TypeId::vector(Scalar::U32, count), value);
        return (0..count).map(|word| b.swizzle(words, &[word])).collect();
    }
    let mut words = SmallVec::new();
    for lane in 0..lanes.width {
        let mut component = b.swizzle(value, &[lane]);
        if lanes.scalar == Scalar::F16 {
            let zero = b.module.scalar_constant(Scalar::F16, 0);
            component = b.construct(HALVES, &[component, zero]);
        }
        let mut field = b.bitcast(TypeId::U32, component);
        if lanes.scalar.is_signed() {
            field = b.and(field, lanes.scalar.mask() as u32);
        }
        match (u32::from(lane) * bits % 32, words.last_mut()) {
            (shift @ 1.., Some(word)) => {
                let raised = b.shl(field, shift);
                *word = b.or(*word, raised);
            }
            _ => words.push(field),
        }
    }
    words
}
