//! Turns the word offset of an error into an opcode, an id, debug names and a source line.

use orchil_core_ir::{Place, Position};
use spirv::Op;

use super::ids::Meaning;
use super::words::{FIRST_INSTRUCTION, Id, Instruction};
use super::{Parser, extensions, lines};
use crate::error::{Error, Location};

impl Parser<'_> {
    #[cold]
    pub(super) fn locate(&mut self, mut error: Error) -> Error {
        error.name_extensions(|| extensions::lacking(self.words));
        let Some(location) = error.location_mut() else {
            return error;
        };
        let name = |id| self.name(id).map(String::from);
        location.function = self.functions.holding(location.word_offset).and_then(name);
        if let Ok(instruction) = self.words.instruction(location.word_offset) {
            let subject = self.subject(&instruction);
            location.opcode = Some(match self.words.newer_op(instruction.offset) {
                Some(newer) => format!("Op{newer:?}"),
                None => format!("Op{:?}", instruction.op),
            });
            location.id = subject.map(|id| id.0);
            location.name = subject.and_then(name);
        }
        let place = self.place(location);
        error.with_place(place)
    }

    /// The place of what was being read. A refused declaration is placed at its use.
    fn place(&mut self, location: &Location) -> Place {
        let line = self.lines.current;
        lines::finish(self);
        let module = &*self.b.module;
        let function = match self.b.position {
            Position::End(block) => module.function_of_block(block),
            _ => None,
        };
        let mut place = function.map_or_else(Place::default, |it| module.place_of(it));
        place.source = line.map(|it| module.source_line(it)).or(place.source);
        let instruction = self.words.instruction(location.word_offset).ok();
        place.function = (place.function.or_else(|| location.function.clone()))
            .or_else(|| self.entry_point_name(instruction?));
        place.value = location.name.clone().or_else(|| {
            let instruction = instruction.filter(|_| location.function.is_some())?;
            // Later operands may be literals, which would pass for ids.
            let first = instruction.peek(if location.id.is_some() { 2 } else { 0 })?;
            module.place_of(self.defined_value(Id(first)).ok()?).value
        });
        place
    }

    /// The name of the entry point that an instruction declares or describes.
    fn entry_point_name(&self, blamed: Instruction<'_>) -> Option<String> {
        let function = match blamed.op {
            Op::EntryPoint => blamed.peek(1),
            Op::ExecutionMode | Op::ExecutionModeId => blamed.peek(0),
            _ => None,
        }?;
        let offsets = std::iter::successors(Some(FIRST_INSTRUCTION), |&it| self.words.step(it));
        let mut declaration = offsets
            .filter_map(|offset| self.words.instruction(offset).ok())
            .find(|it| it.op == Op::EntryPoint && it.peek(1) == Some(function))?;
        let [_model, _function] = declaration.take_ids().ok()?;
        declaration.debug_name().ok()?.map(String::from)
    }

    /// The id that an instruction defines or describes.
    pub(super) fn subject(&self, instruction: &Instruction<'_>) -> Option<Id> {
        let op = instruction.op;
        let operand = |index: usize| instruction.peek(index).map(Id);
        if op.is_type() || op.is_annotation() || matches!(op, Op::ExecutionMode | Op::ExtInstImport)
        {
            return operand(0);
        }
        let has_result = match self.ids.meaning(operand(0)?) {
            Meaning::Type(..)
            | Meaning::PointerType(..)
            | Meaning::AddressType(_)
            | Meaning::Refused(_) => true,
            _ => op.is_constant(),
        };
        operand(1).filter(|_| has_result || op == Op::EntryPoint)
    }
}
