//! Translating a shader.

use std::ffi::c_char;

use orchil::{Runner, Workspace};

use crate::arena::{Arena, Lent};
use crate::boundary::{create, free, handle, lend};
use crate::error::{Error, Status};
use crate::options::Options;
use crate::reflection::Reflection;
use crate::shader::Shader;

/// The result of a translation.
pub struct Output(Lent<OutputInfo>);

/// What a translation gave.
#[repr(C)]
pub struct OutputInfo {
    /// Text in UTF-8, or little-endian SPIR-V. It is aligned to 4 bytes, and a zero follows it.
    pub code: *const c_char,
    /// The bytes of the code, without that zero.
    pub code_size: usize,
    /// What to bind where.
    pub reflection: *const Reflection,
    /// The same as JSON.
    pub reflection_json: *const c_char,
    /// What the caller may not expect.
    pub warnings: *const *const c_char,
    pub warning_count: usize,
}

impl OutputInfo {
    fn new(arena: &Arena, output: &orchil::Output) -> Self {
        let reflection = output.reflection.as_ref();
        let warnings: Vec<_> = output.warnings.iter().map(ToString::to_string).collect();
        Self {
            code: arena.bytes(&output.code),
            code_size: output.code.len(),
            reflection: arena.optional(reflection.map(|it| Reflection::new(arena, it))),
            reflection_json: arena.optional_text(reflection.map(|it| it.to_json()).as_ref()),
            warnings: arena.texts(&warnings),
            warning_count: warnings.len(),
        }
    }
}

/// Translates one entry point. If the shader has several, the options "entry" and "stage" pick it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_translate(
    shader: *const Shader,
    options: *const Options,
    result: *mut *mut Output,
    error: *mut *mut Error,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        create(result, error, || {
            let (shader, options) = (handle(shader, "shader")?, handle(options, "options")?);
            let output =
                Workspace::new().compile_shader(shader.share(), &options.0, Runner::new())?;
            Ok(Output(Lent::new(|arena| OutputInfo::new(arena, &output))))
        })
    }
}

/// The code, reflection and warnings of a translation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_output_info(output: *const Output) -> *const OutputInfo {
    // SAFETY: the contract.
    unsafe { lend(output, |output| output.0.get()) }
}

/// Frees an output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_output_free(output: *mut Output) {
    // SAFETY: the contract.
    unsafe { free(output) }
}
