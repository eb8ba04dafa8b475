//! Translating many shaders in the same memory.

use crate::shader::Parsed;
use crate::{Diagnostic, Error, Options, Output, Runner, Shader, pipeline};

/// The memory of a module with more instructions is freed. Small shaders would pay for clearing it.
const MAX_KEPT_INSTRUCTIONS: usize = 1 << 16;

/// Translates shaders one after another, and says where in a shader each failure is.
///
/// It keeps the memory of one shader for the next, which saves most allocations. That never changes
/// an output. Give each thread its own.
///
/// ```
/// use orchil::{ErrorKind, Format, Options, Workspace};
///
/// let shader = br#"version 1
///     %main = @fragment func(%x:f32 [@location(0)]):f32 [@location(0)] {
///       $B1: {
///         %wide:f64 = convert %x @line("common.glsl", 2)
///         %1:f64 = mul %wide, %wide @line("common.glsl", 3)
///         %2:f32 = convert %1 @line("common.glsl", 3)
///         ret %2
///       }
///     }"#;
///
/// let mut workspace = Workspace::new();
/// let mut options = Options::default();
/// assert!(workspace.compile(shader, &options).is_ok());
///
/// options.format = Format::Msl;
/// let refusal = workspace.compile(shader, &options).unwrap_err();
/// assert_eq!(refusal.kind(), ErrorKind::Unsupported);
/// assert!(refusal.to_string().starts_with("common.glsl:2: a 64-bit float"));
/// ```
#[derive(Debug, Default)]
pub struct Workspace {
    spare: Option<Box<Parsed>>,
}

impl Workspace {
    /// A workspace that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Translates one entry point of a SPIR-V binary, or of Orchil's IR text.
    pub fn compile(&mut self, bytes: &[u8], options: &Options) -> Result<Output, Diagnostic> {
        let parsed = self.parse(bytes)?;
        self.translate(parsed, options, &mut Runner::new())
    }

    /// Reads a shader as [`Shader::read`] does. The shader borrows nothing, and its memory comes
    /// back when its last clone is given to [`compile_shader`](Self::compile_shader).
    pub fn read(&mut self, bytes: &[u8]) -> Result<Shader, Diagnostic> {
        Ok(Shader::new(*self.parse(bytes)?))
    }

    /// Translates one entry point of a shader, as [`Shader::compile_with`] does.
    pub fn compile_shader(
        &mut self,
        shader: Shader,
        options: &Options,
        mut runner: Runner<'_>,
    ) -> Result<Output, Diagnostic> {
        self.translate(Box::new(shader.into_parsed()), options, &mut runner)
    }

    fn parse(&mut self, bytes: &[u8]) -> Result<Box<Parsed>, Error> {
        match self.spare.take() {
            Some(mut spare) => spare.replace(bytes).map(|()| spare),
            None => Parsed::read(bytes).map(Box::new),
        }
    }

    fn translate(
        &mut self,
        mut parsed: Box<Parsed>,
        options: &Options,
        runner: &mut Runner<'_>,
    ) -> Result<Output, Diagnostic> {
        let outcome = pipeline::translate(&mut parsed, options, runner);
        let outcome = outcome.map_err(|diagnostic| diagnostic.in_module(&parsed.module));
        if parsed.module.inst_count() <= MAX_KEPT_INSTRUCTIONS {
            self.spare = Some(parsed);
        }
        outcome
    }
}
