//! Reads everything that comes before the first function.

use spirv::{AddressingModel, Op};

use super::extended::{self, InstructionSet};
use super::ids::Meaning;
use super::words::{FIRST_INSTRUCTION, Instruction, Offset};
use super::{Parser, annotations, constants, lines, refusals, types, variables};
use crate::error::{Error, ErrorKind, Result};

/// Reads the declarations, and returns the offset at which they end.
#[inline(never)]
pub(super) fn read(p: &mut Parser<'_>) -> Result<Offset> {
    let (words, mut offset) = (p.words, FIRST_INSTRUCTION);
    loop {
        let mut instruction = words.instruction(offset)?;
        if instruction.op == Op::Function {
            return Ok(offset);
        }
        let next = instruction.next();
        p.wide_integers.note(&instruction);
        if let Err(error) = declare(p, &mut instruction) {
            defer(p, offset, error)?;
        }
        offset = next;
        if offset == words.end() {
            return Ok(offset);
        }
    }
}

/// Keeps the refusal of a declaration until its id is used, if it can wait.
#[cold]
fn defer(p: &mut Parser<'_>, offset: Offset, error: Error) -> Result<()> {
    let instruction = p.words.instruction(offset)?;
    let is_deferred = matches!(error.kind(), ErrorKind::Unsupported { .. });
    match p.subject(&instruction) {
        // A type has no line or name of its own, so the error is placed where the type is used.
        Some(id) if is_deferred && instruction.op.is_type() => p.ids.refuse(id, error),
        Some(id) if is_deferred && defines_subject(instruction.op) => {
            p.ids.refuse(id, error.at_offset(offset))
        }
        _ => Err(error.at_offset(offset)),
    }
}

/// Whether nothing is lost by dropping the instruction, as long as its id is never used.
fn defines_subject(op: Op) -> bool {
    let is_variable = matches!(op, Op::Variable | Op::UntypedVariableKHR);
    op.is_constant() || is_variable || matches!(op, Op::Undef | Op::ExtInstImport)
}

#[inline]
fn declare(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    match instruction.op {
        // Features are judged by their use: compilers declare many that a shader does not need.
        Op::Capability | Op::Extension => Ok(()),
        Op::String | Op::Source | Op::SourceContinued | Op::Line | Op::NoLine => {
            lines::read(p, instruction)
        }
        Op::SourceExtension
        | Op::ModuleProcessed
        | Op::Nop
        | Op::DecorationGroup
        | Op::TypeFunction => Ok(()),
        Op::ExtInstImport => {
            let id = instruction.id()?;
            let set = InstructionSet::from_name(&instruction.string()?)?;
            p.ids.define(id, Meaning::InstructionSet(set))
        }
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => extended::read(p, instruction),
        Op::MemoryModel => {
            match instruction.enumerant("addressing model", AddressingModel::from_u32)? {
                AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64 => Ok(()),
                other => Err(refusals::named("the addressing model ", other)),
            }
        }
        Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId => {
            p.entry_points.note(instruction)
        }
        Op::Variable => variables::declare(p, instruction),
        op if op.is_annotation() || matches!(op, Op::Name | Op::MemberName) => {
            annotations::read(p, instruction)
        }
        op if op.is_type() => types::declare(p, instruction),
        op if op.is_constant() || op == Op::Undef => constants::declare(p, instruction),
        op => Err(refusals::opcode(op)),
    }
}
