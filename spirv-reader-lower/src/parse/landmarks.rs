//! A first pass over the functions, which finds their *landmarks*: the labels, phis, merge
//! instructions and terminators. The control flow graph is built from those alone.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirv::Op;

use super::words::{Id, Instruction, Offset, Words};
use crate::error::Result;

/// Where each label, phi, merge instruction, terminator and end of a function is, in order.
#[derive(Default)]
pub(super) struct Landmarks(SmallVec<[Offset; 32]>);

impl Landmarks {
    /// Records the landmarks from `offset` to the end of the function, and returns its `OpFunctionEnd`.
    #[inline(never)]
    pub(super) fn note_function<'w>(
        &mut self,
        words: &'w Words<'_>,
        wide_integers: &mut WideIntegers,
        mut offset: Offset,
    ) -> Result<Instruction<'w>> {
        loop {
            if wide_integers.types.is_empty() {
                offset = words.skip(offset, |opcode| !is_landmark(opcode));
            }
            let instruction = match words.instruction(offset) {
                Ok(instruction) => instruction,
                // An unknown opcode is an error only in a function that is read.
                Err(error) => {
                    offset = words.step(offset).ok_or(error)?;
                    continue;
                }
            };
            wide_integers.note(&instruction);
            if is_landmark(instruction.op as u32) {
                self.0.push(offset);
            }
            if instruction.op == Op::FunctionEnd {
                return Ok(instruction);
            }
            offset = instruction.next();
        }
    }

    /// The landmarks of one function, its `OpFunctionEnd` included.
    pub(super) fn within(&self, content: Range<Offset>) -> &[Offset] {
        let all = &self.0[..self.0.partition_point(|&one| one <= content.end)];
        &all[all.partition_point(|&one| one < content.start)..]
    }
}

#[inline]
fn is_landmark(opcode: u32) -> bool {
    // Phis, merge instructions, labels and the first terminators have adjacent numbers.
    const CONTROL_FLOW: RangeInclusive<u32> = Op::Phi as u32..=Op::Unreachable as u32;
    const OTHERS: [Op; 5] = [
        Op::FunctionEnd,
        Op::TerminateInvocation,
        Op::IgnoreIntersectionKHR,
        Op::TerminateRayKHR,
        Op::EmitMeshTasksEXT,
    ];
    CONTROL_FLOW.contains(&opcode) || OTHERS.iter().any(|&op| op as u32 == opcode)
}

/// The ids whose type is a 64-bit integer. The literals of a switch on one take two words.
#[derive(Default)]
pub(super) struct WideIntegers {
    types: FxHashSet<u32>,
    values: FxHashSet<u32>,
}

impl WideIntegers {
    #[inline]
    pub(super) fn note(&mut self, instruction: &Instruction<'_>) {
        if instruction.op == Op::TypeInt || !self.types.is_empty() {
            self.record(*instruction);
        }
    }

    #[inline(never)]
    fn record(&mut self, instruction: Instruction<'_>) {
        match (instruction.op, instruction.peek(0), instruction.peek(1)) {
            (Op::TypeInt, Some(id), Some(64)) => self.types.insert(id),
            (_, Some(ty), Some(id)) => self.types.contains(&ty) && self.values.insert(id),
            _ => false,
        };
    }

    pub(super) fn contains(&self, id: Id) -> bool {
        self.values.contains(&id.0)
    }
}
