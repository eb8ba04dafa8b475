//! Ray queries, and the NVIDIA forms of the ray tracing instructions.

use orchil_core_ir::{AddressSpace, Op as Ir, RayQueryField, TypeId, ValueId};
use spirv::{Op, RayQueryIntersection};

use super::words::Instruction;
use super::{Parser, arithmetic};
use crate::error::{Error, Result};

pub(super) fn query(
    p: &mut Parser<'_>,
    field: RayQueryField,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    const COMMITTED: u32 = RayQueryIntersection::RayQueryCommittedIntersectionKHR as u32;
    let query = p.operand(instruction)?;
    let is_committed =
        !instruction.operands.is_empty() && p.constant_operand(instruction)? == COMMITTED;
    let op = if is_committed {
        Ir::RayQueryCommitted
    } else {
        Ir::RayQueryCandidate
    };
    let value = p.infer(op(field), &[query])?;
    if field == RayQueryField::TriangleVertices {
        let corners = [0u32, 1, 2].map(|column| p.b.access(value, [column]));
        return Ok(p.b.typed(Ir::Construct, ty, &corners));
    }
    Ok(p.coerce(value, ty))
}

/// `OpTraceNV` and `OpExecuteCallableNV`, whose last operand is the location of a variable.
pub(super) fn call_by_location(
    p: &mut Parser<'_>,
    instruction: &mut Instruction<'_>,
) -> Result<()> {
    let (op, space) = match instruction.op {
        Op::TraceNV => (Ir::TraceRay, AddressSpace::RayPayload),
        _ => (Ir::ExecuteCallable, AddressSpace::CallableData),
    };
    let mut operands = p.operands(instruction)?;
    let location = operands
        .pop()
        .and_then(|last| p.b.module.constant_u32(last));
    let variable = location.and_then(|location| p.variables.by_location.get(&(space, location)));
    operands.push(*variable.ok_or_else(|| Error::invalid("no payload has that location"))?);
    arithmetic::fit_operands(p, op, TypeId::VOID, &mut operands);
    p.b.effect(op, &operands);
    Ok(())
}

/// `OpIgnoreIntersectionNV` and `OpTerminateRayNV` end the invocation, but not their block.
pub(super) fn stop_within_block(
    p: &mut Parser<'_>,
    instruction: &mut Instruction<'_>,
) -> Result<()> {
    let op = match instruction.op {
        Op::IgnoreIntersectionNV => Ir::IgnoreIntersection,
        _ => Ir::TerminateRay,
    };
    let always = p.b.value(true);
    p.b.when(always, |b| {
        b.effect(op, &[]);
    });
    Ok(())
}
