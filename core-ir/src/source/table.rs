//! The side table of source locations. It is empty unless the input has debug information.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use orchil_core_type::{Name, SideTable};

use super::{Culprit, FileId, SourceFile};
use crate::{BlockId, BlockOwner, FunctionId, InstId, Module, Position};

/// A position in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceLocation {
    /// The file.
    pub file: FileId,
    /// The line, counted from one.
    pub line: u32,
    /// The column, counted from one, or zero if it is unknown.
    pub column: u32,
}

impl SourceLocation {
    /// A position. A column of zero is unknown.
    pub fn new(file: FileId, line: u32, column: u32) -> Self {
        Self { file, line, column }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    files: IndexMap<Name, SourceFile>,
    insts: SideTable<InstId, Option<SourceLocation>>,
    functions: SideTable<FunctionId, Option<SourceLocation>>,
    /// Whether anything has had a location.
    has_locations: bool,
    is_shown: bool,
    /// It has interior mutability, because printers and checks hold only a `&Module` when they fail.
    pub(super) culprit: OnceLock<Culprit>,
}

impl Module {
    /// The source file of this name, which is added if it is new.
    pub fn add_source_file(&mut self, name: impl Into<Name>) -> FileId {
        let name: Name = name.into();
        let entry = self.sources.files.entry(name.clone());
        let id = FileId::at(entry.index() + 1);
        entry.or_insert(SourceFile { name, text: None });
        id
    }

    /// The name and text of a source file.
    pub fn source_file(&self, file: FileId) -> &SourceFile {
        &self.sources.files[file.index() - 1]
    }

    /// Gives a source file its text.
    pub fn set_source_text(&mut self, file: FileId, text: impl Into<Arc<str>>) {
        self.sources.files[file.index() - 1].text = Some(text.into());
    }

    /// The source files, oldest first.
    pub fn source_files(&self) -> impl Iterator<Item = FileId> + use<> {
        (1..=self.sources.files.len()).map(FileId::at)
    }

    /// Whether any instruction or function, perhaps a dead one, has a source location.
    #[inline]
    pub fn has_source_locations(&self) -> bool {
        self.sources.has_locations
    }

    /// Whether writers carry source locations into their output, as `#line` or `OpLine`.
    #[inline]
    pub fn shows_source_locations(&self) -> bool {
        self.sources.is_shown
    }

    /// Asks writers to carry source locations into their output, or not to.
    pub fn show_source_locations(&mut self, is_shown: bool) {
        self.sources.is_shown = is_shown;
    }

    /// Where in the source an instruction came from.
    ///
    /// A new instruction takes the location of the one that it is placed beside, and a copy that
    /// of its original. So a pass needs no code to keep locations.
    #[inline]
    pub fn source_location(&self, inst: InstId) -> Option<SourceLocation> {
        self.sources.insts[inst]
    }

    /// Sets or removes the source location of an instruction.
    pub fn set_source_location(&mut self, inst: InstId, location: Option<SourceLocation>) {
        self.sources.has_locations |= location.is_some();
        if self.has_source_locations() {
            self.sources.insts[inst] = location;
        }
    }

    /// Gives a location to every instruction made since [`inst_count`](Self::inst_count) was
    /// `count`. A reader calls it when the line changes, and so pays nothing for each instruction.
    pub fn set_source_locations_since(&mut self, count: usize, location: Option<SourceLocation>) {
        for index in count.max(1)..self.inst_count() {
            self.set_source_location(InstId::at(index), location);
        }
    }

    /// Where in the source a function starts.
    pub fn function_location(&self, function: FunctionId) -> Option<SourceLocation> {
        self.sources.functions[function]
    }

    /// Sets or removes the source location of a function.
    pub fn set_function_location(
        &mut self,
        function: FunctionId,
        location: Option<SourceLocation>,
    ) {
        self.sources.has_locations |= location.is_some();
        if self.has_source_locations() {
            self.sources.functions[function] = location;
        }
    }

    /// Gives an instruction that was just placed the location of its neighbour, unless it has one.
    #[inline]
    pub(crate) fn inherit_location(&mut self, inst: InstId, position: Position) {
        if self.has_source_locations() {
            self.copy_neighbours_location(inst, position);
        }
    }

    #[cold]
    fn copy_neighbours_location(&mut self, inst: InstId, position: Position) {
        let beside = |neighbour: Option<InstId>, block| {
            let location = neighbour.and_then(|it| self.source_location(it));
            location.or_else(|| self.owners_location(block))
        };
        let inherited = match position {
            Position::Before(other) | Position::After(other) => self.source_location(other),
            // Neighbours in the root block are unrelated declarations, so they inherit nothing.
            Position::Start(block) | Position::End(block) if block == self.root() => None,
            Position::Start(block) => beside(self.next_inst(inst), block),
            Position::End(block) => beside(self.previous_inst(inst), block),
        };
        self.sources.insts[inst] = self.source_location(inst).or(inherited);
    }

    fn owners_location(&self, block: BlockId) -> Option<SourceLocation> {
        match self.owner(block) {
            BlockOwner::Root => None,
            BlockOwner::Function(function) => self.function_location(function),
            BlockOwner::Construct(construct) => self.source_location(construct),
        }
    }
}
