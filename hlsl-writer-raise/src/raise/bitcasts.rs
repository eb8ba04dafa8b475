//! Builds the bitcasts that HLSL lacks from those that it has.
//!
//! `asuint` and its kin keep the width of each component, and doubles go through pairs of words.
//!
//! ```text
//!                                       %1:u32 = convert %halves.x
//! %word:u32 = bitcast %halves     =>    %2:u32 = shl (convert %halves.y), 16u
//!                                       %word:u32 = or %1, %2
//! ```

use orchil_core_ir::{Builder, Module, Opcode, Scalar, TypeId, ValueId, Vector};
use orchil_core_transform::Error;
use smallvec::SmallVec;

use crate::dialect::{self, call, perform};

/// Unsigned scalars of one width, the lowest bits first.
type Pieces = SmallVec<[ValueId; 8]>;

/// Without one of these, every component has 32 bits and HLSL has every bitcast.
const OTHER_WIDTHS: &[Scalar] = &[
    Scalar::I8,
    Scalar::U8,
    Scalar::I16,
    Scalar::U16,
    Scalar::F16,
    Scalar::I64,
    Scalar::U64,
    Scalar::F64,
];

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Bitcast) || !module.may_compute_with(OTHER_WIDTHS) {
        return Ok(());
    }
    for inst in module.find_codes(&[Opcode::Bitcast]) {
        let value = module.operand(inst, 0);
        let target = module.result_ty(inst).lanes();
        if let (Some(from), Some(to)) = (module.ty(value).lanes(), target)
            && (from.width != to.width || from.scalar == Scalar::F64 || to.scalar == Scalar::F64)
        {
            let cast = regroup(&mut Builder::replacing(module, inst), value, from, to);
            module.replace_inst(inst, cast);
        }
    }
    Ok(())
}

/// The unsigned type that a scalar is taken apart into, and how many of those it holds.
fn piece_of(scalar: Scalar) -> (Scalar, usize) {
    match scalar {
        Scalar::F64 => (Scalar::U32, 2),
        _ => (scalar.unsigned(), 1),
    }
}

fn regroup(b: &mut Builder<'_>, value: ValueId, from: Vector, to: Vector) -> ValueId {
    let mut pieces = Pieces::new();
    for lane in 0..from.width {
        let component = b.swizzle(value, &[lane]);
        take_apart(b, component, from.scalar, &mut pieces);
    }
    let ((have, _), (want, count)) = (piece_of(from.scalar), piece_of(to.scalar));
    let pieces = match have.bits() > want.bits() {
        true => split(b, &pieces, have, want),
        false => join(b, &pieces, have, want),
    };
    let put_together = |group: &[ValueId]| match to.scalar {
        Scalar::F64 => call(b, &dialect::AS_DOUBLE, TypeId::of(Scalar::F64), group),
        scalar => b.bitcast(TypeId::of(scalar), group[0]),
    };
    let components: Pieces = pieces.chunks(count).map(put_together).collect();
    b.construct(TypeId::vector(to.scalar, to.width), &components)
}

fn take_apart(b: &mut Builder<'_>, component: ValueId, scalar: Scalar, pieces: &mut Pieces) {
    if scalar != Scalar::F64 {
        return pieces.push(b.bitcast(TypeId::of(scalar.unsigned()), component));
    }
    let [low, high] = ["low", "high"].map(|name| {
        let word = b.var(TypeId::U32, None);
        b.named(name, word)
    });
    perform(b, &dialect::SPLIT_DOUBLE, &[component, low, high]);
    pieces.extend([b.load(low), b.load(high)]);
}

fn split(b: &mut Builder<'_>, pieces: &[ValueId], have: Scalar, want: Scalar) -> Pieces {
    let mut narrow = Pieces::new();
    for &piece in pieces {
        for bit in (0..have.bits()).step_by(want.bits() as usize) {
            let lowered = if bit == 0 { piece } else { b.shr(piece, bit) };
            narrow.push(b.convert(TypeId::of(want), lowered));
        }
    }
    narrow
}

fn join(b: &mut Builder<'_>, pieces: &[ValueId], have: Scalar, want: Scalar) -> Pieces {
    let join_one = |group: &[ValueId]| {
        let mut wide = b.convert(TypeId::of(want), group[0]);
        for (index, &piece) in group.iter().enumerate().skip(1) {
            let widened = b.convert(TypeId::of(want), piece);
            let placed = b.shl(widened, index as u32 * have.bits());
            wide = b.or(wide, placed);
        }
        wide
    };
    pieces
        .chunks((want.bits() / have.bits()) as usize)
        .map(join_one)
        .collect()
}
