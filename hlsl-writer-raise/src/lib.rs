//! Raises Orchil's core IR to HLSL, for shader models 5.0 to 6.8.
//!
//! [`raise`] rewrites a module until each instruction has a direct spelling in HLSL, and
//! [`print()`] spells it. [`write()`] does both. The module must have one entry point, and its
//! specialization constants must have been fixed.
//!
//! ```
//! use orchil_core_transform::Runner;
//! use orchil_hlsl_writer_raise::{Options, ShaderModel, write};
//!
//! let text = "
//!     %shade = @fragment func(%x:f32 [@location(0)]):f32 [@location(0)] {
//!       $B1: {
//!         %1:f32 = fract %x
//!         ret %1
//!       }
//!     }";
//! let mut module = orchil_core_ir::parse(text, &[])?;
//! let mut options = Options::default();
//! options.shader_model = ShaderModel::V6_0;
//!
//! let output = write(&mut module, &options, &mut Runner::new())?;
//! assert!(output.text.contains("return frac(x);"));
//! assert_eq!(output.report.lowest_shader_model, ShaderModel::V5_0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dialect;
mod error;
mod options;
mod print;
mod raise;
mod root_signature;
mod shader_model;
mod warning;

use orchil_core_ir::Module;
use orchil_core_transform::Runner;
use orchil_core_transform::text::Names;

pub use dialect::{DIALECT, structure_stride};
pub use error::Error;
pub use options::{BufferAddresses, Options, Report};
pub use print::{SignatureElement, print, signature};
pub use raise::{StageOptions, raise};
pub use root_signature::RootSignature;
pub use shader_model::{ShaderModel, UnknownShaderModel};
pub use warning::Warning;

/// HLSL source, and what is known about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Output {
    /// The source.
    pub text: String,
    /// How to compile and bind it.
    pub report: Report,
    /// The identifiers that module-scope values, functions and structs have in the source.
    pub names: Names,
}

/// Raises a module and prints it.
pub fn write(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Output, Error> {
    let report = raise(module, options, runner)?;
    let (text, names) = print::print_with_names(module, options)?;
    Ok(Output {
        text,
        report,
        names,
    })
}
