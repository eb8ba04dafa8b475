//! Reads the instructions of a block, each as its row of the table says.

use std::ops::Range;

use orchil_core_ir::{InstFlags, Op as Ir, TypeId, ValueId};
use spirv::Op;

use super::arithmetic::Sign::First;
use super::newer_opcodes::NewerOp;
use super::table::Form::{
    self, Atomic, Cast, Convert, Custom, Negated, Plain, RayQuery, Scan, Subgroup,
};
use super::table::{CORE_ROWS, Row, row};
use super::words::{Instruction, Offset};
use super::{
    Parser, addresses, arithmetic, composite, cooperative, lines, memory, ray_tracing, refusals,
    subgroup, synchronization,
};
use crate::dialect::CODE;
use crate::error::Result;
use crate::limits::Limit;

/// Reads instructions that hold no branch, at the builder's position.
#[inline(never)]
pub(super) fn read_run(p: &mut Parser<'_>, run: Range<Offset>) -> Result<()> {
    let (words, mut offset) = (p.words, run.start);
    let is_ordinary = p.short_paths && !p.has_cooperative_matrices;
    let rows = if is_ordinary { &CORE_ROWS[..] } else { &[] };
    lines::start_run(p, &run);
    while offset < run.end {
        let mut instruction = words.instruction(offset)?;
        offset = instruction.next();
        let general;
        let row = match rows.get(instruction.op as usize) {
            Some(row) => row,
            None => {
                general = cooperative::row(p, instruction).unwrap_or_else(|| row(instruction.op));
                &general
            }
        };
        read(p, row, &mut instruction).map_err(|error| error.at_offset(instruction.offset))?;
        Limit::Instructions.check(p.b.module.inst_count())?;
    }
    Ok(())
}

/// Reads one instruction that is no branch.
#[inline]
fn read(p: &mut Parser<'_>, row: &Row, instruction: &mut Instruction<'_>) -> Result<()> {
    match *row {
        Row::Load => with_result(p, instruction, memory::load)?,
        Row::AccessChain => access_chain(p, instruction)?,
        Row::Extract => with_result(p, instruction, composite::extract)?,
        Row::Shuffle => with_result(p, instruction, composite::shuffle)?,
        Row::Store => memory::store(p, instruction)?,
        Row::Plain(op) => with_result(p, instruction, |p, ty, it| read_plain(p, op, ty, it))?,
        Row::Value(form) => with_result(p, instruction, |p, ty, it| read_value(p, form, ty, it))?,
        Row::Effect(op) => {
            let mut operands = p.operands(instruction)?;
            arithmetic::fit_operands(p, op, TypeId::VOID, &mut operands);
            p.b.effect(op, &operands);
        }
        Row::Other(reader) => reader(p, instruction)?,
        Row::Skipped => {}
        Row::Refused => return Err(refusals::opcode(instruction.op)),
    }
    p.b.flags = InstFlags::empty();
    Ok(())
}

/// Reads `OpAccessChain` or `OpInBoundsAccessChain`.
#[inline]
pub(super) fn access_chain(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    match addresses::base_of(p, instruction) {
        Some(base) => addresses::access_chain(p, base, instruction),
        None => with_result(p, instruction, memory::access_chain),
    }
}

/// Reads an instruction that the grammar lacks, or the `OpNop` that such ones are decoded as.
pub(super) fn read_newer(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    use NewerOp::{FDot2MixAcc16VALVE, FDot2MixAcc32VALVE, FDot4MixAcc32VALVE};
    match p.words.newer_op(instruction.offset) {
        Some(FDot2MixAcc32VALVE | FDot2MixAcc16VALVE | FDot4MixAcc32VALVE) => {
            with_result(p, instruction, arithmetic::mixed_float_dot)
        }
        None => Ok(()),
    }
}

/// Takes the type and the id of a result, and makes the id stand for what `read` gives.
#[inline]
fn with_result(
    p: &mut Parser<'_>,
    instruction: &mut Instruction<'_>,
    read: impl FnOnce(&mut Parser<'_>, TypeId, &mut Instruction<'_>) -> Result<ValueId>,
) -> Result<()> {
    let [ty, id] = instruction.take_ids()?;
    p.b.flags = p.ids.get_mut(id)?.flags;
    let value_type = p.value_type(ty)?;
    let value = read(p, value_type, instruction)?;
    match value_type {
        // Only a pointer needs more than its id defined.
        CODE | TypeId::ADDRESS => p.define_result(ty, id, value),
        _ => p.define(id, value),
    }
}

/// Reads [`Form::Plain`], with a fast path for binary ops.
#[inline]
fn read_plain(
    p: &mut Parser<'_>,
    op: Ir,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    if instruction.operands.len() != 2 {
        return read_value(p, Plain(op), ty, instruction);
    }
    let [left, right] = instruction.take_ids()?;
    let operands = [p.value(left)?, p.value(right)?];
    Ok(p.b.append(op, ty, operands))
}

#[inline(never)]
pub(super) fn read_value(
    p: &mut Parser<'_>,
    form: Form,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    match form {
        Plain(op) => p.with_operands(instruction, |p, operands| Ok(p.b.typed(op, ty, operands))),
        Custom(reader) => reader(p, ty, instruction),
        Cast(op, sign) => p.with_operands(instruction, |p, operands| {
            arithmetic::apply(p, op, sign, ty, operands)
        }),
        Negated(op) => {
            let opposite = read_value(p, Plain(op), ty, instruction)?;
            Ok(p.b.not(opposite))
        }
        Convert { from, to } => {
            let operand = p.operand(instruction)?;
            Ok(arithmetic::convert(p, operand, from, ty, to))
        }
        Subgroup(op) => {
            subgroup::require_scope(p, instruction)?;
            read_value(p, Cast(op, First), ty, instruction)
        }
        Scan(reduction, sign) => subgroup::scan(p, reduction, sign, ty, instruction),
        Atomic(op) => synchronization::atomic(p, op, ty, instruction),
        RayQuery(field) => ray_tracing::query(p, field, ty, instruction),
    }
}

/// Reads the operation inside an `OpSpecConstantOp`.
pub(super) fn specialized(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let is_composite = matches!(
        instruction.op,
        Op::CooperativeMatrixLengthKHR
            | Op::Select
            | Op::Bitcast
            | Op::VectorShuffle
            | Op::CompositeExtract
            | Op::CompositeInsert
    );
    match row(instruction.op) {
        Row::Value(form @ (Plain(_) | Cast(..) | Convert { .. })) => {
            read_value(p, form, ty, instruction)
        }
        Row::Value(form) if is_composite => read_value(p, form, ty, instruction),
        _ => Err(refusals::named(
            "a specialization constant made by Op",
            instruction.op,
        )),
    }
}
