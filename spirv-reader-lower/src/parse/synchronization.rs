//! Atomics, barriers and clocks: the instructions that name a scope.

use orchil_core_ir::{
    Atomic, AtomicOp, Barrier, InstFlags, Op as Ir, Scope, Semantics, TypeId, ValueId,
};
use spirv::{MemorySemantics, Op};

use super::words::Instruction;
use super::{Parser, Values, qualifiers};
use crate::error::{Error, Result};

const BOTH_WAYS: Semantics = Semantics::ACQUIRE.union(Semantics::RELEASE);

/// Of the other bits, Vulkan ignores subgroup, cross-workgroup and atomic counter memory.
/// `MakeAvailable` and `MakeVisible` reach only non-private accesses, and those become coherent.
const SEMANTICS: [(MemorySemantics, Semantics); 8] = [
    (MemorySemantics::ACQUIRE, Semantics::ACQUIRE),
    (MemorySemantics::RELEASE, Semantics::RELEASE),
    (MemorySemantics::ACQUIRE_RELEASE, BOTH_WAYS),
    // Vulkan gives it no stronger meaning.
    (MemorySemantics::SEQUENTIALLY_CONSISTENT, BOTH_WAYS),
    (MemorySemantics::UNIFORM_MEMORY, Semantics::BUFFER),
    (MemorySemantics::WORKGROUP_MEMORY, Semantics::WORKGROUP),
    (MemorySemantics::IMAGE_MEMORY, Semantics::IMAGE),
    (MemorySemantics::OUTPUT_MEMORY, Semantics::OUTPUT),
];

/// Takes a scope operand.
pub(super) fn scope(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<Scope> {
    let number = p.constant_operand(instruction)?;
    Ok(match spirv::Scope::from_u32(number) {
        Some(spirv::Scope::Invocation) => Scope::Invocation,
        Some(spirv::Scope::Subgroup) => Scope::Subgroup,
        Some(spirv::Scope::Workgroup) => Scope::Workgroup,
        Some(spirv::Scope::ShaderCallKHR) => Scope::ShaderCall,
        Some(spirv::Scope::QueueFamily) => Scope::QueueFamily,
        Some(spirv::Scope::Device | spirv::Scope::CrossDevice) => Scope::Device,
        None => return Err(Error::unsupported(format!("the unknown scope {number}"))),
    })
}

/// Takes a memory semantics operand.
fn semantics(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<Semantics> {
    let mask = MemorySemantics::from_bits_retain(p.constant_operand(instruction)?);
    if mask.contains(MemorySemantics::VOLATILE) {
        p.b.flags |= InstFlags::VOLATILE;
    }
    let present = SEMANTICS.iter().filter(|&&(bit, _)| mask.contains(bit));
    Ok(present.map(|&(_, semantics)| semantics).collect())
}

/// Takes the pointer, the scope and the semantics that every atomic starts with.
fn atomic_target(
    p: &mut Parser<'_>,
    op: AtomicOp,
    instruction: &mut Instruction<'_>,
) -> Result<(Ir, ValueId)> {
    let pointer = p.pointer(instruction.id()?)?;
    qualifiers::pass_on_non_uniform(p, pointer);
    let atomic = Atomic {
        op,
        scope: scope(p, instruction)?,
        semantics: semantics(p, instruction)?,
    };
    Ok((Ir::Atomic(atomic), pointer))
}

pub(super) fn atomic(
    p: &mut Parser<'_>,
    op: AtomicOp,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let (atomic, pointer) = atomic_target(p, op, instruction)?;
    let mut operands = Values::from_slice(&[pointer]);
    if op == AtomicOp::CompareExchange {
        // The semantics of failure are never stronger than those of success.
        let _on_failure = instruction.id()?;
        let (new, expected) = (p.operand(instruction)?, p.operand(instruction)?);
        operands.extend([expected, new]);
    } else if matches!(instruction.op, Op::AtomicIIncrement | Op::AtomicIDecrement) {
        operands.push(p.b.module.splat_bits(ty, 1));
    } else {
        p.append_operands(instruction, &mut operands)?;
    }
    p.infer(atomic, &operands)
}

pub(super) fn atomic_store(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let (atomic, pointer) = atomic_target(p, AtomicOp::Store, instruction)?;
    let value = p.operand(instruction)?;
    p.b.effect(atomic, &[pointer, value]);
    Ok(())
}

pub(super) fn barrier(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let barrier = Barrier {
        execution: match instruction.op {
            Op::ControlBarrier => scope(p, instruction)?,
            _ => Scope::Invocation,
        },
        memory: scope(p, instruction)?,
        semantics: semantics(p, instruction)?,
    };
    p.b.effect(Ir::Barrier(barrier), &[]);
    Ok(())
}

pub(super) fn read_clock(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let scope = scope(p, instruction)?;
    let words = p.b.op(Ir::ReadClock(scope), &[]);
    Ok(p.b.bitcast(ty, words))
}
