//! A shader that has been read.

use std::fmt;
use std::sync::Arc;

use orchil_core_ir::Module;
use orchil_spirv_reader_lower as reader;

use crate::entry_point::entry_points;
use crate::{Diagnostic, EntryPoint, Error, Options, Output, Runner, TransformError, Workspace};

/// The passes by which a reader takes the modules that it has parsed to core IR.
pub type Lowering = fn(&mut Module, &mut Runner<'_>) -> Result<(), TransformError>;

/// A module as its reader has parsed it. It is lowered once an entry point has been chosen.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub(crate) module: Module,
    pub(crate) lower: Lowering,
}

/// A shader that has been read. Cloning it is cheap.
///
/// Read a shader once to list its entry points, to translate several of them, or to
/// [link](Options::link) it with another.
#[derive(Clone)]
pub struct Shader(Arc<Parsed>);

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shader").field(&self.entry_points()).finish()
    }
}

impl Shader {
    /// Reads a SPIR-V binary in either byte order, or Orchil's IR text.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::new(Parsed::read(bytes)?))
    }

    /// A shader from a module of core IR. The module is validated when it is translated.
    pub fn from_module(module: Module) -> Self {
        Self::with_lowering(module, |_, _| Ok(()))
    }

    /// A shader from a module that another reader has parsed, and that `lower` takes to core IR.
    pub fn with_lowering(module: Module, lower: Lowering) -> Self {
        Self::new(Parsed { module, lower })
    }

    /// The entry points, in the order of the input.
    pub fn entry_points(&self) -> Vec<EntryPoint> {
        entry_points(&self.0.module)
    }

    /// Translates one entry point. Clone the shader first to translate another.
    pub fn compile(self, options: &Options) -> Result<Output, Error> {
        self.compile_with(options, Runner::new())
    }

    /// Translates one entry point with a runner that can watch, or validate, every pass.
    pub fn compile_with(self, options: &Options, runner: Runner<'_>) -> Result<Output, Error> {
        (Workspace::new().compile_shader(self, options, runner)).map_err(Diagnostic::into_error)
    }

    pub(crate) fn new(parsed: Parsed) -> Self {
        Self(Arc::new(parsed))
    }

    /// Takes the module. It is copied only if another clone of the shader still needs it.
    pub(crate) fn into_parsed(self) -> Parsed {
        Arc::unwrap_or_clone(self.0)
    }

    pub(crate) fn parsed(&self) -> &Parsed {
        &self.0
    }
}

impl From<Module> for Shader {
    fn from(module: Module) -> Self {
        Self::from_module(module)
    }
}

impl Parsed {
    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Error> {
        // IR text may show a module as the SPIR-V reader parses it, so it is lowered alike.
        let module = match ir_text(bytes) {
            Some(text) => orchil_core_ir::parse(text, &[&reader::DIALECT])?,
            None => reader::parse(bytes)?,
        };
        let lower = reader::lower;
        Ok(Self { module, lower })
    }

    /// Reads another shader, in the memory of this one if it is SPIR-V.
    pub(crate) fn replace(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if reader::is_spirv(bytes) {
            reader::parse_into(bytes, &mut self.module)?;
            self.lower = reader::lower;
        } else {
            *self = Self::read(bytes)?;
        }
        Ok(())
    }
}

/// The input as text, if it starts as IR text does, after any comments.
fn ir_text(bytes: &[u8]) -> Option<&str> {
    if reader::is_spirv(bytes) {
        return None;
    }
    let text = std::str::from_utf8(bytes).ok()?;
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("//"))?;
    let starts_with = |words: &[&str]| words.iter().any(|word| first.starts_with(word));
    // HLSL can start with `struct` too, but none of its lines defines a label.
    let is_ir = starts_with(&["version", "%"])
        || (starts_with(&["struct", "source"]) && lines.any(|line| line.starts_with('%')));
    is_ir.then_some(text)
}
