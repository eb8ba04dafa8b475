//! Subgroup ops and barriers, with maximal reconvergence.
//!
//! An invocation that meets such an op waits. Once no invocation can go on, the lanes that are
//! earliest in the program run their op together. So lanes that have diverged meet again at the
//! first op that they share.

use orchil_core_ir::eval::{Lanes, evaluate};
use orchil_core_ir::{Builtin, Op, Opcode, Reduction, Scalar, ScanMode, SubgroupScan};
use smallvec::SmallVec;

/// What reading an inactive lane gives. Shaders do that and drop the result, so it is no fault.
const JUNK: u64 = 0xcdcd_cdcd_cdcd_cdcd;

/// An invocation's place among the subgroups of its workgroup.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lane {
    pub(crate) subgroup: u32,
    pub(crate) index: u32,
    /// The lanes of a subgroup, from 1 to 128.
    pub(crate) count: u32,
}

/// An op that a lane waits to run.
#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) op: Op,
    pub(crate) lane: Lane,
    pub(crate) operands: SmallVec<[Lanes; 3]>,
}

pub(crate) fn is_subgroup_op(op: Op) -> bool {
    (Opcode::SubgroupElect..=Opcode::QuadAny).contains(&op.code())
        || matches!(op, Op::SubgroupScan(_))
}

fn below(end: u32) -> u128 {
    1u128.checked_shl(end).map_or(u128::MAX, |bit| bit - 1)
}

fn truth(truth: bool) -> Lanes {
    Lanes::single(Scalar::Bool, truth.into())
}

impl Lane {
    /// One word of a builtin that describes the lane.
    pub(crate) fn builtin(self, builtin: Builtin, word: u32) -> Option<u32> {
        let (lower, up_to_own) = (below(self.index), below(self.index + 1));
        let mask = match builtin {
            Builtin::SubgroupId => return Some(self.subgroup),
            Builtin::SubgroupInvocationId => return Some(self.index),
            Builtin::SubgroupSize => return Some(self.count),
            Builtin::SubgroupEqMask => up_to_own ^ lower,
            Builtin::SubgroupLtMask => lower,
            Builtin::SubgroupLeMask => up_to_own,
            Builtin::SubgroupGeMask => below(self.count) ^ lower,
            Builtin::SubgroupGtMask => below(self.count) ^ up_to_own,
            _ => return None,
        };
        Some((mask >> (word % 4 * 32)) as u32)
    }
}

impl Request {
    fn number(&self, operand: usize) -> Option<u32> {
        Some(self.operands.get(operand)?.bits(0) as u32)
    }

    /// The result of an op on a ballot, which needs no other lane.
    pub(crate) fn on_ballot(&self) -> Option<Lanes> {
        let words = self.operands.first()?;
        let ballot = (0..4).rfold(0, |bits, word| bits << 32 | u128::from(words.bits(word)));
        let (own, lanes) = (self.lane.index, ballot & below(self.lane.count));
        let number = match self.op {
            Op::BallotOwnBit => return Some(truth(lanes >> own & 1 == 1)),
            Op::BallotBit => return Some(truth(lanes >> (self.number(1)? % 128) & 1 == 1)),
            Op::BallotCount => lanes.count_ones(),
            Op::BallotCountInclusive => (lanes & below(own + 1)).count_ones(),
            Op::BallotCountExclusive => (lanes & below(own)).count_ones(),
            Op::BallotFindLsb => lanes.trailing_zeros(),
            Op::BallotFindMsb => lanes.checked_ilog2().unwrap_or(u32::MAX),
            _ => return None,
        };
        Some(Lanes::single(Scalar::U32, number.into()))
    }

    /// This lane's result, given the requests of all active lanes in ascending order.
    pub(crate) fn answer(&self, active: &[Self]) -> Option<Lanes> {
        let (first, own) = (active.first()?, self.lane.index);
        let is_true = |it: &Self| it.number(0) == Some(1);
        let mut quad = active.iter().filter(|it| it.lane.index / 4 == own / 4);
        let source = match self.op {
            // The lanes only had to meet.
            Op::Barrier(_) => return Some(truth(true)),
            Op::SubgroupElect => return Some(truth(first.lane.index == own)),
            Op::SubgroupAll => return Some(truth(active.iter().all(is_true))),
            Op::SubgroupAny => return Some(truth(active.iter().any(is_true))),
            Op::QuadAll => return Some(truth(quad.all(is_true))),
            Op::QuadAny => return Some(truth(quad.any(is_true))),
            Op::SubgroupAllEqual => return Some(truth(active.iter().all(|it| self.equals(it)))),
            Op::SubgroupScan(scan) => return self.scan(scan, active),
            Op::SubgroupBallot => {
                let voters = active.iter().filter(|it| is_true(it));
                let ballot = voters.fold(0u128, |bits, it| bits | 1 << it.lane.index);
                return Some(Lanes::from_bits(Scalar::U32, 4, |word| {
                    (ballot >> (32 * word)) as u64
                }));
            }
            Op::SubgroupBroadcastFirst => first.lane.index,
            _ => self.source()?,
        };
        let mine = self.operands.first()?;
        match active.iter().find(|it| it.lane.index == source) {
            Some(theirs) => theirs.operands.first().copied(),
            None => Some(Lanes::from_bits(mine.scalar(), mine.width(), |_| JUNK)),
        }
    }

    fn equals(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.operands[0], other.operands[0]);
        mine.indices().all(|index| match mine.scalar().is_float() {
            true => mine.float(index) == theirs.float(index),
            false => mine.bits(index) == theirs.bits(index),
        })
    }

    /// The lane that a shuffle reads.
    fn source(&self) -> Option<u32> {
        let own = self.lane.index;
        Some(match self.op {
            Op::SubgroupBroadcast | Op::SubgroupShuffle => self.number(1)?,
            Op::SubgroupShuffleXor => own ^ self.number(1)?,
            Op::SubgroupShuffleUp => own.wrapping_sub(self.number(1)?),
            Op::SubgroupShuffleDown => own.wrapping_add(self.number(1)?),
            Op::SubgroupRotate => {
                let cluster = self.number(2).filter(|&size| size != 0);
                let size = cluster.unwrap_or(self.lane.count);
                own - own % size + own.wrapping_add(self.number(1)?) % size
            }
            Op::QuadBroadcast => (own & !3) | (self.number(1)? % 4),
            Op::QuadSwapX => own ^ 1,
            Op::QuadSwapY => own ^ 2,
            Op::QuadSwapDiagonal => own ^ 3,
            _ => return None,
        })
    }

    fn scan(&self, scan: SubgroupScan, active: &[Self]) -> Option<Lanes> {
        let (mine, own) = (*self.operands.first()?, self.lane.index);
        let cluster = self.number(1).unwrap_or(1).max(1);
        let takes_part = |it: &&Self| match scan.mode {
            ScanMode::Inclusive => it.lane.index <= own,
            ScanMode::Exclusive => it.lane.index < own,
            ScanMode::Clustered => it.lane.index / cluster == own / cluster,
            _ => true,
        };
        let (op, identity) = monoid(scan.reduction, mine.scalar())?;
        let start = Lanes::from_bits(mine.scalar(), mine.width(), |_| identity);
        active
            .iter()
            .filter(takes_part)
            .try_fold(start, |total, it| {
                evaluate(op, mine.ty(), &[total.into(), it.operands[0].into()])?
                    .value
                    .lanes()
            })
    }
}

/// The op of a reduction, and the bits of the value that it leaves everything unchanged with.
fn monoid(reduction: Reduction, scalar: Scalar) -> Option<(Op, u64)> {
    let either = |float: f64, integer: u64| match scalar.is_float() {
        true => Lanes::from_floats(scalar, 1, |_| float).bits(0),
        false => integer,
    };
    let greatest = scalar.mask() >> u32::from(scalar.is_signed());
    Some(match reduction {
        Reduction::Add => (Op::Add, 0),
        Reduction::Mul => (Op::Mul, either(1.0, 1)),
        Reduction::Min => (Op::Min, either(f64::INFINITY, greatest)),
        Reduction::Max => (Op::Max, either(f64::NEG_INFINITY, !greatest)),
        Reduction::And => (Op::And, u64::MAX),
        Reduction::Or => (Op::Or, 0),
        Reduction::Xor => (Op::Xor, 0),
        _ => return None,
    })
}
