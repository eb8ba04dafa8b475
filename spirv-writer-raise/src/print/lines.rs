//! Source files and `OpLine`, for a module that shows its source locations.

use orchil_core_ir::{FileId, FunctionId, InstId, SideTable, SourceLocation};
use spirv::{Op as Spv, SourceLanguage, Word};

use super::Printer;
use super::section::{MAX_STRING_BYTES, Section};

#[derive(Default)]
pub(super) struct Lines {
    /// The `OpString` and `OpSource` instructions.
    pub(super) sources: Section,
    /// Zero for a file that no location has named yet.
    file_ids: SideTable<FileId, Word>,
    /// The label of the block that holds the last `OpLine`, which ends with that block.
    last: Option<(Word, SourceLocation)>,
}

impl Printer<'_> {
    /// Writes `OpLine` or `OpNoLine` if an instruction's source line differs from the current one.
    pub(super) fn locate(&mut self, inst: InstId) {
        let label = self.flow.label;
        let current = self.lines.last.filter(|&(block, _)| block == label);
        let wanted = self.module.source_location(inst);
        if wanted == current.map(|(_, location)| location) {
            return;
        }
        self.lines.last = wanted.map(|location| (label, location));
        match wanted.map(|location| self.line_operands(location)) {
            Some(operands) => self.code.push(Spv::Line, &operands),
            None => self.code.push(Spv::NoLine, &[]),
        }
    }

    /// Gives the function that is about to be written its source line.
    pub(super) fn locate_function(&mut self, function: FunctionId) {
        if let Some(location) = self.module.function_location(function) {
            let operands = self.line_operands(location);
            self.functions.push(Spv::Line, &operands);
        }
    }

    fn line_operands(&mut self, location: SourceLocation) -> [Word; 3] {
        if self.lines.file_ids[location.file] == 0 {
            self.lines.file_ids[location.file] = self.declare_file(location.file);
        }
        let file = self.lines.file_ids[location.file];
        [file, location.line, location.column]
    }

    fn declare_file(&mut self, file: FileId) -> Word {
        let (id, file) = (self.new_id(), self.module.source_file(file));
        let sources = &mut self.lines.sources;
        sources.push_string(Spv::String, &[id], &file.name, &[]);

        let head = [SourceLanguage::Unknown as Word, 0, id];
        let (mut op, mut operands) = (Spv::Source, &head[..]);
        let mut rest = file.text.as_deref().unwrap_or_default();
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(MAX_STRING_BYTES));
            sources.push_string(op, operands, piece, &[]);
            (op, operands, rest) = (Spv::SourceContinued, &[], after);
        }
        id
    }
}
