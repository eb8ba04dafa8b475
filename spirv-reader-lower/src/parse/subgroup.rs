//! Subgroup instructions whose op depends on an operand.

use orchil_core_ir::{Op as Ir, Reduction, ScanMode, Scope, SubgroupScan, TypeId, ValueId};
use spirv::GroupOperation;

use super::arithmetic::{self, Sign};
use super::words::Instruction;
use super::{Parser, refusals, synchronization};
use crate::error::{Error, Result};

/// Takes the execution scope, which Vulkan allows only to be the subgroup.
pub(super) fn require_scope(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    match synchronization::scope(p, instruction)? {
        Scope::Subgroup => Ok(()),
        other => Err(Error::unsupported(format!(
            "group operations of {other} scope"
        ))),
    }
}

fn mode(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<ScanMode> {
    require_scope(p, instruction)?;
    Ok(
        match instruction.enumerant("group operation", GroupOperation::from_u32)? {
            GroupOperation::Reduce => ScanMode::Reduce,
            GroupOperation::InclusiveScan => ScanMode::Inclusive,
            GroupOperation::ExclusiveScan => ScanMode::Exclusive,
            GroupOperation::ClusteredReduce => ScanMode::Clustered,
            other => return Err(refusals::named("the group operation ", other)),
        },
    )
}

pub(super) fn scan(
    p: &mut Parser<'_>,
    reduction: Reduction,
    sign: Sign,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let mode = mode(p, instruction)?;
    let op = Ir::SubgroupScan(SubgroupScan { reduction, mode });
    let value = p.operand(instruction)?;
    let value = p.with_sign(value, sign);
    let result = if mode == ScanMode::Clustered {
        let size = p.operand(instruction)?;
        let size = p.coerce(size, TypeId::U32);
        p.infer(op, &[value, size])?
    } else {
        p.infer(op, &[value])?
    };
    Ok(p.coerce(result, ty))
}

pub(super) fn count_ballot(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let op = match mode(p, instruction)? {
        ScanMode::Reduce => Ir::BallotCount,
        ScanMode::Inclusive => Ir::BallotCountInclusive,
        ScanMode::Exclusive => Ir::BallotCountExclusive,
        _ => return Err(Error::invalid("a ballot cannot be counted by clusters")),
    };
    let mut operands = p.operands(instruction)?;
    arithmetic::apply(p, op, Sign::First, ty, &mut operands)
}

pub(super) fn rotate(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    require_scope(p, instruction)?;
    let (value, delta) = (p.operand(instruction)?, p.operand(instruction)?);
    let cluster = match instruction.optional_id() {
        Some(size) => p.value(size)?,
        None => p.b.value(0u32),
    };
    arithmetic::apply(
        p,
        Ir::SubgroupRotate,
        Sign::First,
        ty,
        &mut [value, delta, cluster],
    )
}

pub(super) fn quad_swap(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    const BY_DIRECTION: [Ir; 3] = [Ir::QuadSwapX, Ir::QuadSwapY, Ir::QuadSwapDiagonal];
    require_scope(p, instruction)?;
    let value = p.operand(instruction)?;
    let op = BY_DIRECTION.get(p.constant_operand(instruction)? as usize);
    let op = op.ok_or_else(|| Error::invalid("the direction must be 0, 1 or 2"))?;
    Ok(p.b.typed(*op, ty, &[value]))
}
