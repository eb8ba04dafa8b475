//! Operations across the lanes of a subgroup or quad.

use orchil_core_ir::{InstId, Op, Reduction, ScalarKind, ScanMode, Scope, SubgroupScan};
use spirv::{Capability, GroupOperation, Op as Spv, Word};

use super::requirements::Feature;
use super::{NO_COUNTERPART, Printer};

const SCAN_MODES: &[(ScanMode, GroupOperation)] = &[
    (ScanMode::Reduce, GroupOperation::Reduce),
    (ScanMode::Inclusive, GroupOperation::InclusiveScan),
    (ScanMode::Exclusive, GroupOperation::ExclusiveScan),
    (ScanMode::Clustered, GroupOperation::ClusteredReduce),
];

/// The directions of `OpGroupNonUniformQuadSwap`.
const HORIZONTAL: u32 = 0;
const VERTICAL: u32 = 1;
const DIAGONAL: u32 = 2;

/// The instruction for an op that takes a scope first, and its capability.
fn instruction(op: Op) -> Option<(Spv, Capability)> {
    use Spv::*;
    use spirv::Capability;
    const VOTE: Capability = Capability::GroupNonUniformVote;
    const BALLOT: Capability = Capability::GroupNonUniformBallot;
    const SHUFFLE: Capability = Capability::GroupNonUniformShuffle;
    const RELATIVE: Capability = Capability::GroupNonUniformShuffleRelative;
    const QUAD: Capability = Capability::GroupNonUniformQuad;
    Some(match op {
        Op::SubgroupElect => (GroupNonUniformElect, Capability::GroupNonUniform),
        Op::SubgroupAll => (GroupNonUniformAll, VOTE),
        Op::SubgroupAny => (GroupNonUniformAny, VOTE),
        Op::SubgroupAllEqual => (GroupNonUniformAllEqual, VOTE),
        Op::SubgroupBallot => (GroupNonUniformBallot, BALLOT),
        Op::SubgroupBroadcast => (GroupNonUniformBroadcast, BALLOT),
        Op::SubgroupBroadcastFirst => (GroupNonUniformBroadcastFirst, BALLOT),
        Op::SubgroupShuffle => (GroupNonUniformShuffle, SHUFFLE),
        Op::SubgroupShuffleXor => (GroupNonUniformShuffleXor, SHUFFLE),
        Op::SubgroupShuffleUp => (GroupNonUniformShuffleUp, RELATIVE),
        Op::SubgroupShuffleDown => (GroupNonUniformShuffleDown, RELATIVE),
        Op::SubgroupRotate => (
            GroupNonUniformRotateKHR,
            Capability::GroupNonUniformRotateKHR,
        ),
        Op::BallotOwnBit => (GroupNonUniformInverseBallot, BALLOT),
        Op::BallotBit => (GroupNonUniformBallotBitExtract, BALLOT),
        Op::BallotCount | Op::BallotCountInclusive | Op::BallotCountExclusive => {
            (GroupNonUniformBallotBitCount, BALLOT)
        }
        Op::BallotFindLsb => (GroupNonUniformBallotFindLSB, BALLOT),
        Op::BallotFindMsb => (GroupNonUniformBallotFindMSB, BALLOT),
        Op::QuadBroadcast => (GroupNonUniformQuadBroadcast, QUAD),
        Op::QuadSwapX | Op::QuadSwapY | Op::QuadSwapDiagonal => (GroupNonUniformQuadSwap, QUAD),
        _ => return None,
    })
}

fn reduction(reduction: Reduction, kind: ScalarKind) -> Option<Spv> {
    use Spv::*;
    Some(match (reduction, kind) {
        (Reduction::Add, ScalarKind::Float) => GroupNonUniformFAdd,
        (Reduction::Add, _) => GroupNonUniformIAdd,
        (Reduction::Mul, ScalarKind::Float) => GroupNonUniformFMul,
        (Reduction::Mul, _) => GroupNonUniformIMul,
        (Reduction::Min, ScalarKind::Float) => GroupNonUniformFMin,
        (Reduction::Min, ScalarKind::Signed) => GroupNonUniformSMin,
        (Reduction::Min, _) => GroupNonUniformUMin,
        (Reduction::Max, ScalarKind::Float) => GroupNonUniformFMax,
        (Reduction::Max, ScalarKind::Signed) => GroupNonUniformSMax,
        (Reduction::Max, _) => GroupNonUniformUMax,
        (Reduction::And, ScalarKind::Bool) => GroupNonUniformLogicalAnd,
        (Reduction::And, _) => GroupNonUniformBitwiseAnd,
        (Reduction::Or, ScalarKind::Bool) => GroupNonUniformLogicalOr,
        (Reduction::Or, _) => GroupNonUniformBitwiseOr,
        (Reduction::Xor, ScalarKind::Bool) => GroupNonUniformLogicalXor,
        (Reduction::Xor, _) => GroupNonUniformBitwiseXor,
        _ => return None,
    })
}

impl Printer<'_> {
    /// Writes an op across lanes, or returns false if the instruction is none.
    pub(super) fn subgroup_op(&mut self, inst: InstId) -> bool {
        let module = self.module;
        let op = module.op(inst);
        if let Op::SubgroupScan(scan) = op {
            self.scan(inst, scan);
            return true;
        }
        let Some((instruction, capability)) = instruction(op) else {
            return false;
        };
        self.require(capability);
        let mut operands = self.operand_ids(inst);
        match op {
            Op::BallotCount => operands.insert(0, GroupOperation::Reduce as Word),
            Op::BallotCountInclusive => operands.insert(0, GroupOperation::InclusiveScan as Word),
            Op::BallotCountExclusive => operands.insert(0, GroupOperation::ExclusiveScan as Word),
            Op::QuadSwapX => operands.push(self.u32_id(HORIZONTAL)),
            Op::QuadSwapY => operands.push(self.u32_id(VERTICAL)),
            Op::QuadSwapDiagonal => operands.push(self.u32_id(DIAGONAL)),
            Op::SubgroupRotate if module.is_zero(module.operand(inst, 2)) => operands.truncate(2),
            Op::SubgroupBroadcast | Op::QuadBroadcast
                if !self.is_fixed(module.operand(inst, 1)) =>
            {
                self.require(Feature::DynamicBroadcast);
            }
            _ => {}
        }
        operands.insert(0, self.scope_id(Scope::Subgroup));
        self.emit(inst, instruction, &operands);
        true
    }

    fn scan(&mut self, inst: InstId, scan: SubgroupScan) {
        let scalar = self.module.types.scalar(self.result_type(inst));
        let Some(op) = scalar.and_then(|scalar| reduction(scan.reduction, scalar.kind())) else {
            return self.refuse(
                format!("the reduction `{}`", scan.reduction),
                NO_COUNTERPART,
            );
        };
        self.require(match scan.mode {
            ScanMode::Clustered => Capability::GroupNonUniformClustered,
            _ => Capability::GroupNonUniformArithmetic,
        });
        let mut operands = self.operand_ids(inst);
        let mode = self.look_up(SCAN_MODES, scan.mode) as Word;
        operands.insert_from_slice(0, &[self.scope_id(Scope::Subgroup), mode]);
        self.emit(inst, op, &operands);
    }
}
