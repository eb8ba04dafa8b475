//! Builds the subgroup ops that a target lacks from ballots, shuffles and plain arithmetic.
//!
//! ```text
//! %1 = subgroup_shuffle_xor %x, %mask    =>    %1:u32 = xor %lane, %mask
//!                                              %2 = subgroup_shuffle %x, %1
//! ```
//!
//! A scan becomes a loop over the lanes that take part. Every active lane runs every iteration, so
//! it is exact under divergence too.

use orchil_core_ir::{
    Builder, Builtin, InstId, Module, Op, Opcode, Reduction, Scalar, ScanMode, SubgroupScan,
    TypeId, ValueId,
};

use crate::Error;

const BALLOT: TypeId = TypeId::vector(Scalar::U32, 4);

/// Builds the `u32` value of [`Builtin::SubgroupInvocationId`] or [`Builtin::SubgroupSize`].
pub type LaneBuiltins<'a> = &'a mut dyn FnMut(&mut Builder<'_>, Builtin) -> ValueId;

/// Replaces the ballot ops, relative shuffles, rotations, scans, `subgroup_all_equal` and quad
/// votes for which `is_missing` holds.
///
/// What is built uses only `subgroup_ballot`, `subgroup_shuffle`, `subgroup_broadcast_first`,
/// `subgroup_all`, quad swaps, and the scans that are not missing.
pub fn subgroup_polyfill(
    module: &mut Module,
    is_missing: impl Fn(Op) -> bool,
    builtins: LaneBuiltins<'_>,
) -> Result<(), Error> {
    if !module.has_any(CANDIDATES) {
        return Ok(());
    }
    for inst in module.find(|op| CANDIDATES.contains(&op.code()) && is_missing(op)) {
        let mut lanes = Lanes {
            b: Builder::replacing(module, inst),
            builtins: &mut *builtins,
        };
        if let Some(value) = lanes.replacement(inst, &is_missing) {
            module.replace_inst(inst, value);
        }
        Error::check_growth(module)?;
    }
    Ok(())
}

const CANDIDATES: &[Opcode] = &[
    Opcode::SubgroupShuffleXor,
    Opcode::SubgroupShuffleUp,
    Opcode::SubgroupShuffleDown,
    Opcode::SubgroupRotate,
    Opcode::SubgroupAllEqual,
    Opcode::SubgroupScan,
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

struct Lanes<'m, 'a> {
    b: Builder<'m>,
    builtins: LaneBuiltins<'a>,
}

impl Lanes<'_, '_> {
    fn own(&mut self) -> ValueId {
        (self.builtins)(&mut self.b, Builtin::SubgroupInvocationId)
    }

    fn count(&mut self) -> ValueId {
        (self.builtins)(&mut self.b, Builtin::SubgroupSize)
    }

    fn replacement(&mut self, inst: InstId, is_missing: impl Fn(Op) -> bool) -> Option<ValueId> {
        let operands = self.b.module.operands_vec(inst);
        let (x, second) = (*operands.first()?, operands.get(1).copied());
        Some(match self.b.module.op(inst) {
            Op::SubgroupShuffleXor => self.shuffle_by(x, Op::Xor, second?),
            Op::SubgroupShuffleUp => self.shuffle_by(x, Op::Sub, second?),
            Op::SubgroupShuffleDown => self.shuffle_by(x, Op::Add, second?),
            Op::SubgroupRotate => self.rotate(x, second?, operands[2]),
            Op::SubgroupAllEqual => all_equal(&mut self.b, x),
            Op::QuadAll => quad_vote(&mut self.b, Op::And, x),
            Op::QuadAny => quad_vote(&mut self.b, Op::Or, x),
            Op::BallotBit => ballot_bit(&mut self.b, x, second?),
            Op::BallotOwnBit => {
                let lane = self.own();
                ballot_bit(&mut self.b, x, lane)
            }
            Op::SubgroupScan(scan) => {
                let exclusive = Op::SubgroupScan(SubgroupScan {
                    mode: ScanMode::Exclusive,
                    ..scan
                });
                if scan.mode == ScanMode::Inclusive && !is_missing(exclusive) {
                    let below = self.b.op(exclusive, &[x]);
                    return Some(combine(&mut self.b, scan.reduction, below, x));
                }
                self.scan(scan, x, second)
            }
            op => self.search_ballot(op, x),
        })
    }

    fn shuffle_by(&mut self, x: ValueId, op: Op, amount: ValueId) -> ValueId {
        let own = self.own();
        let source = self.b.op(op, &[own, amount]);
        self.b.subgroup_shuffle(x, source)
    }

    fn rotate(&mut self, x: ValueId, delta: ValueId, cluster: ValueId) -> ValueId {
        let size = if self.b.module.is_zero(cluster) {
            self.count()
        } else {
            cluster
        };
        let own = self.own();
        let b = &mut self.b;
        let first = first_of_cluster(b, own, size);
        let ahead = b.add(own, delta);
        let within = b.rem(ahead, size);
        let source = b.add(first, within);
        b.subgroup_shuffle(x, source)
    }

    /// Counts or finds the set bits of a ballot.
    fn search_ballot(&mut self, op: Op, ballot: ValueId) -> ValueId {
        let end = match op {
            Op::BallotCountExclusive => self.own(),
            Op::BallotCountInclusive => {
                let own = self.own();
                self.b.add(own, 1u32)
            }
            _ => self.count(),
        };
        let b = &mut self.b;
        let mask = lanes_below(b, end);
        let bits = b.and(ballot, mask);
        let (search, choose, scalar) = match op {
            Op::BallotFindLsb => (Op::FindLsb, Op::Min, Scalar::U32),
            Op::BallotFindMsb => (Op::FindMsb, Op::Max, Scalar::I32),
            _ => {
                let counts = b.bit_count(bits);
                return fold(b, Op::Add, counts);
            }
        };
        // An empty word gives all ones, which loses both an unsigned `min` and a signed `max`.
        let (within, starts) = (b.op(search, &[bits]), word_starts(b));
        let positions = b.or(within, starts);
        let positions = b.bitcast(BALLOT.with_scalar(scalar), positions);
        let found = fold(b, choose, positions);
        b.bitcast(TypeId::U32, found)
    }

    fn scan(&mut self, scan: SubgroupScan, x: ValueId, cluster: Option<ValueId>) -> ValueId {
        let count = cluster.unwrap_or_else(|| self.count());
        let own = self.own();
        let b = &mut self.b;
        let first = cluster.map(|size| first_of_cluster(b, own, size));
        let active = b.subgroup_ballot(true);
        let start = identity(b.module, scan.reduction, b.ty(x));
        let total = b.var(b.ty(x), Some(start));
        b.named("total", total);
        b.count_up(count, |b, index| {
            let lane = first.map_or(index, |first| b.add(first, index));
            let theirs = b.subgroup_shuffle(x, lane);
            let is_active = ballot_bit(b, active, lane);
            let is_in_range = match scan.mode {
                ScanMode::Inclusive => Some(b.le(lane, own)),
                ScanMode::Exclusive => Some(b.lt(lane, own)),
                _ => None,
            };
            let takes_part = is_in_range.map_or(is_active, |in_range| b.and(is_active, in_range));
            b.when(takes_part, |b| {
                let so_far = b.load(total);
                let combined = combine(b, scan.reduction, so_far, theirs);
                b.store(total, combined);
            });
        });
        b.load(total)
    }
}

fn first_of_cluster(b: &mut Builder<'_>, lane: ValueId, size: ValueId) -> ValueId {
    let within = b.rem(lane, size);
    b.sub(lane, within)
}

fn all_equal(b: &mut Builder<'_>, x: ValueId) -> ValueId {
    let first = b.subgroup_broadcast_first(x);
    let mut is_same = b.eq(x, first);
    if b.ty(x).width() > 1 {
        is_same = b.all(is_same);
    }
    b.subgroup_all(is_same)
}

fn quad_vote(b: &mut Builder<'_>, op: Op, x: ValueId) -> ValueId {
    let beside = b.quad_swap_x(x);
    let row = b.op(op, &[x, beside]);
    let other_row = b.quad_swap_y(row);
    b.op(op, &[row, other_row])
}

fn ballot_bit(b: &mut Builder<'_>, ballot: ValueId, lane: ValueId) -> ValueId {
    let (index, position) = (b.div(lane, 32u32), b.rem(lane, 32u32));
    let word = b.access(ballot, [index]);
    let lowered = b.shr(word, position);
    let bit = b.and(lowered, 1u32);
    b.ne(bit, 0u32)
}

/// The lane of the lowest bit of each word of a ballot.
fn word_starts(b: &mut Builder<'_>) -> ValueId {
    let starts = [0u32, 32, 64, 96].map(|lane| b.value(lane));
    b.construct(BALLOT, &starts)
}

/// The ballot of all lanes whose index is less than `end`, a `u32`.
pub fn lanes_below(b: &mut Builder<'_>, end: ValueId) -> ValueId {
    let (ends, starts) = (b.splat(end, 4), word_starts(b));
    let [one, last, full] = [1, 31, u32::MAX].map(|number| b.splat(number, 4));
    let reached = b.max(ends, starts);
    let counts = b.sub(reached, starts);
    let is_full = b.gt(counts, last);
    let shifts = b.and(counts, last);
    let bounds = b.shl(one, shifts);
    let partial = b.sub(bounds, one);
    b.select(is_full, full, partial)
}

fn fold(b: &mut Builder<'_>, op: Op, words: ValueId) -> ValueId {
    let [x, y, z, w] = [0, 1, 2, 3].map(|word| b.swizzle(words, &[word]));
    let halves = [b.op(op, &[x, y]), b.op(op, &[z, w])];
    b.op(op, &halves)
}

fn combine(b: &mut Builder<'_>, reduction: Reduction, left: ValueId, right: ValueId) -> ValueId {
    let scalar = b.module.types.scalar(b.ty(left)).unwrap_or(Scalar::U32);
    let op = match reduction {
        Reduction::Add => Op::Add,
        Reduction::Mul => Op::Mul,
        Reduction::Min if scalar.is_float() => Op::NMin,
        Reduction::Max if scalar.is_float() => Op::NMax,
        Reduction::Min => Op::Min,
        Reduction::Max => Op::Max,
        Reduction::And => Op::And,
        Reduction::Or => Op::Or,
        _ if scalar == Scalar::Bool => Op::Ne,
        _ => Op::Xor,
    };
    b.op(op, &[left, right])
}

/// The value that changes nothing when it is combined with another.
fn identity(module: &mut Module, reduction: Reduction, ty: TypeId) -> ValueId {
    let scalar = module.types.scalar(ty).unwrap_or(Scalar::U32);
    let highest = scalar.mask() >> u32::from(scalar.is_signed());
    match reduction {
        Reduction::Mul => module.number(ty, 1.0),
        Reduction::Min if scalar.is_float() => module.number(ty, f64::INFINITY),
        Reduction::Max if scalar.is_float() => module.number(ty, f64::NEG_INFINITY),
        Reduction::Min => module.splat_bits(ty, highest),
        Reduction::Max => module.splat_bits(ty, !highest),
        Reduction::And => module.splat_bits(ty, u64::MAX),
        _ => module.zero(ty),
    }
}
