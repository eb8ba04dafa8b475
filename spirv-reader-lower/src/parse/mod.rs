//! Decodes SPIR-V straight into the IR, with one table indexed by id.
//!
//! Declarations are read in order. Functions are read on demand, starting from the entry points.

mod addresses;
mod amd;
mod annotations;
mod arithmetic;
mod attributes;
mod builtins;
mod composite;
mod constants;
mod cooperative;
mod declarations;
mod entry_points;
mod extended;
mod extensions;
mod flow_graph;
mod functions;
mod glsl;
mod held_handles;
mod ids;
mod image;
mod instructions;
mod joins;
mod landmarks;
mod lines;
mod listed_variables;
mod locate;
mod memory;
mod newer_opcodes;
mod pointer_codes;
mod qualifiers;
mod ray_tracing;
mod refusals;
mod scope;
mod structure;
mod subgroup;
mod switch;
mod synchronization;
mod table;
mod types;
mod variables;
mod words;

use orchil_core_ir::{Builder, Module, TypeId, ValueId};
use smallvec::SmallVec;

use crate::error::Result;
use crate::limits::Budget;
use words::Words;
pub use words::is_spirv;

/// The operands of one instruction, or the arguments of one jump.
type Values = SmallVec<[ValueId; 8]>;

/// About how many words an instruction takes, to size the module.
const WORDS_PER_INSTRUCTION: usize = 5;

/// Decodes a SPIR-V binary of either byte order.
///
/// The module holds every entry point and the functions that they reach. A declaration that cannot
/// be translated is an error only if one of those uses it. The module is not validated yet, and
/// needs [`lower`](crate::lower) before a writer can take it.
pub fn parse(bytes: &[u8]) -> Result<Module> {
    let words = Words::new(bytes)?;
    let mut module = Module::with_capacity(words.end() as usize / WORDS_PER_INSTRUCTION);
    fill(&mut module, &words, true)?;
    Ok(module)
}

/// Like [`parse`], in the memory of a module that is no longer needed. After an error, that module
/// is fit only to be parsed into again.
pub fn parse_into(bytes: &[u8], module: &mut Module) -> Result<()> {
    module.clear();
    fill(module, &Words::new(bytes)?, true)
}

/// Like [`parse`], but every instruction takes the general path. Tests compare the two.
#[doc(hidden)]
pub fn parse_without_short_paths(bytes: &[u8]) -> Result<Module> {
    let mut module = Module::default();
    fill(&mut module, &Words::new(bytes)?, false)?;
    Ok(module)
}

fn fill(module: &mut Module, words: &Words<'_>, short_paths: bool) -> Result<()> {
    let mut parser = Parser::new(words, module);
    parser.short_paths = short_paths;
    parser.read().map_err(|error| parser.locate(error))?;
    constants::check_uses(module)
}

/// The state of reading one module. Its methods are spread over the files of this folder.
struct Parser<'a> {
    words: &'a Words<'a>,
    b: Builder<'a>,
    ids: ids::Ids,
    annotations: annotations::Annotations,
    structs: types::Structs,
    constants: constants::Constants,
    variables: variables::Variables,
    addresses: addresses::Addresses,
    entry_points: entry_points::EntryPoints,
    functions: functions::Functions,
    qualifiers: qualifiers::Qualifiers,
    scope: scope::Scope,
    landmarks: landmarks::Landmarks,
    wide_integers: landmarks::WideIntegers,
    lines: lines::Lines,
    budget: Budget,
    /// Whether the commonest forms of an instruction may skip the code that reads any form.
    short_paths: bool,
    /// Whether such a type is declared. Arithmetic must then look at its result's type.
    has_cooperative_matrices: bool,
}

impl<'a> Parser<'a> {
    fn new(words: &'a Words<'a>, module: &'a mut Module) -> Self {
        let root = module.root();
        Self {
            words,
            b: Builder::at_end(module, root),
            ids: ids::Ids::new(words),
            annotations: annotations::Annotations::new(words),
            structs: types::Structs::default(),
            constants: constants::Constants::default(),
            variables: variables::Variables::default(),
            addresses: addresses::Addresses::default(),
            entry_points: entry_points::EntryPoints::default(),
            functions: functions::Functions::default(),
            qualifiers: qualifiers::Qualifiers::default(),
            scope: scope::Scope::new(root),
            landmarks: landmarks::Landmarks::default(),
            wide_integers: landmarks::WideIntegers::default(),
            lines: lines::Lines::default(),
            budget: Budget::default(),
            short_paths: true,
            has_cooperative_matrices: false,
        }
    }

    fn read(&mut self) -> Result<()> {
        let first_function = declarations::read(self)?;
        functions::index(self, first_function)?;
        let listed = entry_points::declare(self)?;
        functions::read_reached(self)?;
        self.entry_points.fast_math.apply(self.b.module);
        lines::finish(self);
        qualifiers::pass_to_callers(self)?;
        listed_variables::reach(self.b.module, &listed);
        Ok(())
    }

    #[inline]
    fn ty(&self, value: ValueId) -> TypeId {
        self.b.ty(value)
    }

    /// Whether a value is made of numbers and booleans, unlike pointers and handles.
    #[inline]
    fn is_data(&self, value: ValueId) -> bool {
        self.b.module.types.is_data(self.ty(value))
    }
}
