//! Raises Orchil's core IR to GLSL, for OpenGL 3.3 to 4.6, OpenGL ES 3.0 to 3.2 and WebGL 2.
//!
//! [`raise`] rewrites a module until each instruction has a direct spelling in the chosen version,
//! and [`print()`] spells it. [`write()`] does both. The module must have one entry point, and its
//! specialization constants must have been fixed.
//!
//! ```
//! use orchil_core_transform::Runner;
//! use orchil_glsl_writer_raise::{Options, Version, write};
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
//! options.language.version = Version::ES_310;
//!
//! let output = write(&mut module, &options, &mut Runner::new())?;
//! assert!(output.text.starts_with("#version 310 es\n"));
//! assert!(output.text.contains("fract(x)"));
//! assert_eq!(output.report.lowest_version, Version::ES_300);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod dialect;
mod options;
mod print;
mod raise;
mod version;
mod warning;

use orchil_core_ir::Module;
use orchil_core_transform::text::Names;
use orchil_core_transform::{Error, Runner};

pub use dialect::DIALECT;
pub use options::{LanguageOptions, Linkage, Options, Report};
pub use print::print;
pub use raise::raise;
pub use version::{UnknownVersion, Version};
pub use warning::Warning;

/// GLSL source, and what is known about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Output {
    /// The source.
    pub text: String,
    /// How to compile and bind it.
    pub report: Report,
    /// The identifiers that module-scope values, functions and structs have in the source. The
    /// name of a block is that of its struct.
    pub names: Names,
}

/// Raises a module and prints it.
pub fn write(
    module: &mut Module,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Output, Error> {
    let report = raise(module, options, runner)?;
    let (text, names) = print::print_with_names(module, options, &report)?;
    Ok(Output {
        text,
        report,
        names,
    })
}
