//! Turns subgroup ops into SIMD-group and quad-group functions, which take neither booleans nor
//! 64-bit integers, and count lanes in 16 bits.
//!
//! ```text
//! %y:bool = subgroup_shuffle %x, %lane      %n:u32 = msl.simd_shuffle (select %x, 1u, 0u), (convert %lane)
//!                                           %y:bool = ne %n, 0u
//! ```

use orchil_core_ir::{
    Builder, Builtin, DialectOp, FunctionId, InstId, Module, Op, Opcode, Reduction, Scalar,
    ScanMode, SubgroupScan, TypeId, ValueId,
};
use orchil_core_transform::shader_io::Io;
use orchil_core_transform::{Error, subgroup_polyfill};
use smallvec::SmallVec;

use super::casts::{cast, from_numbers, to_numbers};
use super::shader_io::{entry_input, share_entry_inputs};
use crate::dialect as msl;

const OPS: &[Opcode] = &[
    Opcode::SubgroupBallot,
    Opcode::SubgroupBroadcast,
    Opcode::SubgroupBroadcastFirst,
    Opcode::SubgroupShuffle,
    Opcode::SubgroupShuffleXor,
    Opcode::SubgroupShuffleUp,
    Opcode::SubgroupShuffleDown,
    Opcode::SubgroupScan,
    Opcode::QuadBroadcast,
    Opcode::QuadSwapX,
    Opcode::QuadSwapY,
    Opcode::QuadSwapDiagonal,
];

/// The ops that Metal has no function for, in some or all of their forms.
const COMPOSED: &[Opcode] = &[
    Opcode::SubgroupScan,
    Opcode::SubgroupRotate,
    Opcode::SubgroupAllEqual,
    Opcode::QuadAll,
    Opcode::QuadAny,
    Opcode::BallotOwnBit,
    Opcode::BallotBit,
    Opcode::BallotCount,
    Opcode::BallotCountInclusive,
    Opcode::BallotCountExclusive,
    Opcode::BallotFindLsb,
    Opcode::BallotFindMsb,
];

const RELATIVE_SHUFFLES: &[Opcode] = &[
    Opcode::SubgroupShuffleXor,
    Opcode::SubgroupShuffleUp,
    Opcode::SubgroupShuffleDown,
];

const WORDS: TypeId = TypeId::vector(Scalar::U32, 2);

/// A function of Metal, and the lane or distance that it takes after the value.
struct Native {
    function: &'static DialectOp,
    lane: Option<Lane>,
}

enum Lane {
    Operand(ValueId),
    Fixed(u64),
}

fn native(module: &Module, inst: InstId) -> Option<Native> {
    let operands = module.operands(inst);
    let given = operands.get(1).map(|&lane| Lane::Operand(lane));
    let (function, lane) = match module.op(inst) {
        Op::SubgroupBroadcast => (&msl::SIMD_BROADCAST, given),
        Op::SubgroupBroadcastFirst => (&msl::SIMD_BROADCAST_FIRST, None),
        Op::SubgroupShuffle => (&msl::SIMD_SHUFFLE, given),
        Op::SubgroupShuffleXor => (&msl::SIMD_SHUFFLE_XOR, given),
        Op::SubgroupShuffleUp => (&msl::SIMD_SHUFFLE_UP, given),
        Op::SubgroupShuffleDown => (&msl::SIMD_SHUFFLE_DOWN, given),
        Op::QuadBroadcast => (&msl::QUAD_BROADCAST, given),
        Op::QuadSwapX => (&msl::QUAD_SHUFFLE_XOR, Some(Lane::Fixed(1))),
        Op::QuadSwapY => (&msl::QUAD_SHUFFLE_XOR, Some(Lane::Fixed(2))),
        Op::QuadSwapDiagonal => (&msl::QUAD_SHUFFLE_XOR, Some(Lane::Fixed(3))),
        Op::SubgroupScan(scan) => (scan_function(scan)?, None),
        _ => return None,
    };
    Some(Native { function, lane })
}

fn scan_function(scan: SubgroupScan) -> Option<&'static DialectOp> {
    Some(match (scan.mode, scan.reduction) {
        (ScanMode::Reduce, Reduction::Add) => &msl::SIMD_SUM,
        (ScanMode::Reduce, Reduction::Mul) => &msl::SIMD_PRODUCT,
        (ScanMode::Reduce, Reduction::Min) => &msl::SIMD_MIN,
        (ScanMode::Reduce, Reduction::Max) => &msl::SIMD_MAX,
        (ScanMode::Reduce, Reduction::And) => &msl::SIMD_AND,
        (ScanMode::Reduce, Reduction::Or) => &msl::SIMD_OR,
        (ScanMode::Reduce, Reduction::Xor) => &msl::SIMD_XOR,
        (ScanMode::Inclusive, Reduction::Add) => &msl::INCLUSIVE_SUM,
        (ScanMode::Inclusive, Reduction::Mul) => &msl::INCLUSIVE_PRODUCT,
        (ScanMode::Exclusive, Reduction::Add) => &msl::EXCLUSIVE_SUM,
        (ScanMode::Exclusive, Reduction::Mul) => &msl::EXCLUSIVE_PRODUCT,
        _ => return None,
    })
}

pub(super) fn run(module: &mut Module, entry: FunctionId) -> Result<(), Error> {
    if !module.has_any(OPS) && !module.has_any(COMPOSED) {
        return Ok(());
    }
    polyfill(module, entry)?;
    for inst in module.find_codes(OPS) {
        let (value, native) = (module.operand(inst, 0), native(module, inst));
        let b = &mut Builder::replacing(module, inst);
        let result = match native {
            Some(Native { function, lane }) => {
                let lane = lane.map(|lane| match lane {
                    Lane::Operand(lane) => cast(b, TypeId::of(Scalar::U16), lane),
                    Lane::Fixed(lane) => b.module.scalar_constant(Scalar::U16, lane),
                });
                call(b, function, value, lane)
            }
            None if b.module.op(inst) == Op::SubgroupBallot => ballot(b, entry, value),
            None => continue,
        };
        module.replace_inst(inst, result);
    }
    share_entry_inputs(module);
    Ok(())
}

/// Builds what Metal lacks from what it has.
fn polyfill(module: &mut Module, entry: FunctionId) -> Result<(), Error> {
    let is_long = |inst| {
        (module.types.scalar(module.ty(module.operand(inst, 0)))).is_some_and(|it| it.bits() == 64)
    };
    let scans = module.find_codes(&[Opcode::SubgroupScan]);
    let has_long_scan = scans.into_iter().any(is_long);
    // Metal wants the distance of a relative shuffle to be the same in all lanes.
    let shuffles = module.find_codes(RELATIVE_SHUFFLES);
    let may_vary = shuffles
        .into_iter()
        .any(|inst| !module.is_constant(module.operand(inst, 1)));
    let is_missing = |op: Op| match op {
        _ if RELATIVE_SHUFFLES.contains(&op.code()) => may_vary,
        Op::SubgroupScan(scan) => has_long_scan || scan_function(scan).is_none(),
        _ => COMPOSED.contains(&op.code()),
    };
    subgroup_polyfill(module, is_missing, &mut |b, builtin| {
        lane_builtin(b, entry, builtin)
    })
}

fn lane_builtin(b: &mut Builder<'_>, entry: FunctionId, builtin: Builtin) -> ValueId {
    entry_input(b.module, entry, &Io::builtin(builtin, TypeId::U32))
}

/// The four words of a ballot. Metal leaves the bits above the last lane undefined.
fn ballot(b: &mut Builder<'_>, entry: FunctionId, vote: ValueId) -> ValueId {
    let votes = b.op(Op::Dialect(&msl::SIMD_BALLOT), &[vote]);
    let size = lane_builtin(b, entry, Builtin::SubgroupSize);
    let spare_bits = b.sub(64u32, size);
    let all_ones = b.module.scalar_constant(Scalar::U64, u64::MAX);
    let mask = b.shr(all_ones, spare_bits);
    let lanes = b.and(votes, mask);
    let parts = [b.bitcast(WORDS, lanes), b.module.zero(WORDS)];
    b.construct(TypeId::vector(Scalar::U32, 4), &parts)
}

fn call(
    b: &mut Builder<'_>,
    function: &'static DialectOp,
    value: ValueId,
    lane: Option<ValueId>,
) -> ValueId {
    let ty = b.ty(value);
    match b.module.types.scalar(ty) {
        Some(Scalar::Bool) => {
            let numbers = to_numbers(b, value);
            let result = call(b, function, numbers, lane);
            from_numbers(b, ty, result)
        }
        Some(scalar) if scalar.bits() == 64 => {
            let mut parts = SmallVec::<[ValueId; 4]>::new();
            for index in 0..ty.width() {
                let part = b.swizzle(value, &[index]);
                let words = b.bitcast(WORDS, part);
                let result = call(b, function, words, lane);
                parts.push(b.bitcast(TypeId::of(scalar), result));
            }
            b.construct(ty, &parts)
        }
        _ => b.op(Op::Dialect(function), &[&[value], lane.as_slice()].concat()),
    }
}
