//! Encodes a raised module as a SPIR-V binary.
//!
//! One walk fills the module's sections side by side. Types and constants are declared when they
//! are first used, and each instruction records what it needs, so the header and the entry points,
//! which depend on the version, are written last.

mod addresses;
mod arithmetic;
mod builtins;
mod composites;
mod constants;
mod control_flow;
mod cooperative;
mod descriptors;
mod entry_points;
mod execution_modes;
mod functions;
mod image_types;
mod images;
mod instructions;
mod lines;
mod memory;
mod memory_model;
mod narrow_types;
mod pipeline_ops;
mod requirements;
mod section;
mod subgroups;
mod synchronization;
mod types;
mod variables;

use std::collections::BTreeSet;

use orchil_core_ir::{
    Culprit, ExtentKey, FunctionId, InstId, ModeFlags, Module, Opcode, SideTable, Stage, ValueId,
};
use orchil_core_transform::Error as TransformError;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op as Spv, Word};

use crate::{Error, Options, Version};
use requirements::{Need, Requirements};
use section::{MAX_INSTRUCTION_WORDS, Section};

/// The highest id bound that every consumer must take.
const MAX_ID_BOUND: usize = 4_194_303;

/// The generator number that Khronos sets aside for tools without one.
const GENERATOR: Word = 0;

/// About how many words an instruction takes, and a type or constant in each section that it is in.
const WORDS_PER_INSTRUCTION: usize = 5;
const WORDS_PER_DECLARATION: usize = 8;

/// Enough for most headers, with their capabilities and entry points.
const PREAMBLE_WORDS: usize = 64;

const NO_COUNTERPART: &str = "Vulkan's SPIR-V has no counterpart";

type Words = SmallVec<[Word; 8]>;

/// Encodes a module that [`raise`](crate::raise()) has been through, in little-endian order.
pub fn print(module: &Module, options: &Options) -> Result<Vec<u8>, Error> {
    let mut printer = Printer::new(module, options);
    printer.require(Capability::Shader);
    if printer.has_vulkan_model() {
        printer.require(Capability::VulkanMemoryModel);
    }
    printer.root_block();
    printer.functions();
    printer.require_unstored_types();
    printer.finish()
}

struct Printer<'a> {
    module: &'a Module,
    options: &'a Options,
    requirements: Requirements,
    /// The first error. Printing goes on after it, so that no step needs to return a `Result`.
    error: Option<TransformError>,
    /// What is being written, and so is blamed for a refusal.
    subject: Option<Culprit>,

    last_id: Word,
    /// Zero for a value that has no id yet.
    value_ids: SideTable<ValueId, Word>,
    function_ids: SideTable<FunctionId, Word>,
    glsl_import: Option<Word>,
    extents: FxHashMap<ExtentKey, ValueId>,
    types: types::TypeIds,
    scalar_ids: constants::ScalarIds,
    narrow: narrow_types::NarrowTypes,
    flow: control_flow::Flow,
    lines: lines::Lines,
    /// Whether instructions are those of the root block, and so become specialization constants.
    is_at_module_scope: bool,
    has_streams: bool,
    memory_model: MemoryModel,
    /// Whether `precise` also asks for NaNs, infinities and the sign of zero.
    keeps_special_floats: bool,
    /// The stages of the entry points, without repeats.
    stages: BTreeSet<Stage>,

    modes: Section,
    names: Section,
    decorations: Section,
    declarations: Section,
    functions: Section,
    /// The variables of the current function, which must come before its code.
    locals: Section,
    code: Section,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, options: &'a Options) -> Self {
        // Guesses from the size of the module save most sections from growing.
        let code_words = WORDS_PER_INSTRUCTION * module.inst_count();
        let declaration_words = WORDS_PER_DECLARATION
            * (module.types.declared_ids().count() + module.constants().len());
        Self {
            module,
            options,
            requirements: Requirements::default(),
            error: None,
            subject: None,
            last_id: 0,
            value_ids: SideTable::with_len(module.value_count()),
            function_ids: SideTable::new(),
            glsl_import: None,
            extents: FxHashMap::default(),
            types: types::TypeIds::new(module),
            scalar_ids: constants::ScalarIds::with_capacity_and_hasher(
                module.constants().len(),
                FxBuildHasher,
            ),
            narrow: narrow_types::NarrowTypes::new(module),
            flow: control_flow::Flow::default(),
            lines: lines::Lines::default(),
            is_at_module_scope: false,
            memory_model: memory_model::of(module),
            has_streams: pipeline_ops::has_streams(module),
            keeps_special_floats: (module.functions())
                .filter_map(|function| module[function].entry_point.as_ref())
                .any(|entry| {
                    entry
                        .modes
                        .flags
                        .contains(ModeFlags::PRECISE_SPECIAL_FLOATS)
                }),
            stages: module
                .functions()
                .filter_map(|f| module[f].stage())
                .collect(),
            modes: Section::default(),
            names: Section::with_capacity(declaration_words),
            decorations: Section::with_capacity(declaration_words),
            declarations: Section::with_capacity(declaration_words),
            functions: Section::with_capacity(code_words),
            locals: Section::with_capacity(WORDS_PER_INSTRUCTION * module.count(Opcode::Var)),
            code: Section::with_capacity(code_words),
        }
    }

    fn require(&mut self, need: impl Into<Need>) {
        self.requirements.add(need, self.subject);
    }

    /// Makes the whole translation fail, for something that Vulkan's SPIR-V lacks.
    fn refuse(&mut self, feature: impl Into<String>, advice: &str) {
        self.fail(TransformError::unsupported(feature, advice));
    }

    fn fail(&mut self, error: TransformError) {
        if let Some(subject) = self.subject.filter(|_| self.error.is_none()) {
            self.module.blame(subject);
        }
        self.error.get_or_insert(error);
    }

    /// Makes the whole translation fail if `count` is above one of SPIR-V's limits.
    fn limit(&mut self, what: &'static str, count: usize, limit: usize) {
        if count > limit {
            let limit = limit as u64;
            self.fail(TransformError::Limit { what, limit });
        }
    }

    /// The row of a table for one of the core's enums, which may have grown since it was written.
    fn look_up<K: PartialEq + std::fmt::Display, V: Copy>(
        &mut self,
        table: &[(K, V)],
        key: K,
    ) -> V {
        match table.iter().find(|(known, _)| *known == key) {
            Some(&(_, value)) => value,
            None => {
                self.refuse(format!("`{key}` here"), NO_COUNTERPART);
                table[0].1
            }
        }
    }

    fn new_id(&mut self) -> Word {
        self.last_id += 1;
        self.last_id
    }

    /// The id of a constant, or of a value that has been defined.
    fn id(&mut self, value: ValueId) -> Word {
        match self.value_ids[value] {
            0 => self.declare_constant(value),
            id => id,
        }
    }

    fn ids(&mut self, values: &[ValueId]) -> Words {
        let mut ids = Words::new();
        values.iter().for_each(|&value| ids.push(self.id(value)));
        ids
    }

    fn operand_ids(&mut self, inst: InstId) -> Words {
        self.ids(self.module.operands(inst))
    }

    /// Gives a value a new id, and that id the value's name.
    fn bind(&mut self, value: ValueId) -> Word {
        let id = self.new_id();
        self.value_ids[value] = id;
        if let Some(name) = self.module.name(value) {
            self.name(id, name);
        }
        id
    }

    fn name(&mut self, id: Word, name: &str) {
        if !name.is_empty() {
            self.names.push_string(Spv::Name, &[id], name, &[]);
        }
    }

    fn decorate(&mut self, id: Word, decoration: Decoration, operands: &[Word]) {
        self.decorations
            .push_parts(Spv::Decorate, &[&[id, decoration as Word], operands]);
    }

    fn finish(mut self) -> Result<Vec<u8>, Error> {
        let interfaces = self.describe_entry_points();
        self.subject = None;
        if let Some(error) = self.error {
            return Err(error.into());
        }
        let version = (self.requirements).version(self.module, self.options.version)?;
        let mut out = self.preamble(version);
        self.declare_entry_points(&interfaces, version, &mut out);
        self.limit("the number of ids", self.last_id as usize + 1, MAX_ID_BOUND);
        let sections = [
            &out,
            &self.modes,
            &self.lines.sources,
            &self.names,
            &self.decorations,
            &self.declarations,
            &self.functions,
        ];
        let bytes = Section::join(&sections);
        if sections.iter().any(|section| section.has_overflowed) {
            let what = "the number of words in one SPIR-V instruction";
            self.limit(what, usize::MAX, MAX_INSTRUCTION_WORDS);
        }
        self.error.map_or(Ok(bytes), |error| Err(error.into()))
    }

    /// The header, and the instructions up to the memory model.
    fn preamble(&self, version: Version) -> Section {
        let bound = self.last_id + 1;
        let mut out = Section::with_capacity(PREAMBLE_WORDS);
        out.words
            .extend([spirv::MAGIC_NUMBER, version.word(), GENERATOR, bound, 0]);
        self.requirements.declare(version, &mut out);
        if let Some(import) = self.glsl_import {
            out.push_string(Spv::ExtInstImport, &[import], "GLSL.std.450", &[]);
        }
        let addressing = match (self.requirements).has(Capability::PhysicalStorageBufferAddresses) {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let model = [addressing as Word, self.memory_model as Word];
        out.push(Spv::MemoryModel, &model);
        out
    }
}
