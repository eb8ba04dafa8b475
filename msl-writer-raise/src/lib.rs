//! Raises Orchil's core IR to the Metal Shading Language, versions 2.1 to 3.2.
//!
//! [`raise()`] rewrites a module until each instruction has a direct spelling in MSL, and
//! [`print()`] spells it. [`write()`] does both. The module must have one entry point: a vertex,
//! fragment, compute, task or mesh shader.
//!
//! ```
//! use orchil_core_transform::Runner;
//! use orchil_msl_writer_raise::{Options, write};
//!
//! let text = "
//!     %shade = @fragment func(%color:vec4<f32> [@location(0)]):vec4<f32> [@location(0)] {
//!       $B1: {
//!         ret %color
//!       }
//!     }";
//! let mut module = orchil_core_ir::parse(text, &[])?;
//! let output = write(&mut module, &Options::default(), &mut Runner::new())?;
//! assert!(output.text.contains("fragment shade_outputs shade(shade_inputs in [[stage_in]])"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod argument_buffer;
mod builtins;
mod dialect;
mod options;
mod print;
mod raise;
mod target;
mod warning;
mod workaround;

use orchil_core_ir::Module;
pub use orchil_core_transform::Error;
use orchil_core_transform::Runner;
use orchil_core_transform::text::Names;

pub use argument_buffer::{
    Argument, ArgumentBuffer, ArgumentBufferOptions, ArgumentSet, ArgumentTier,
};
pub use dialect::DIALECT;
pub use options::{Options, Report};
pub use print::print;
pub use raise::raise;
pub use target::{Platform, Target, UnknownName, Version};
pub use warning::Warning;
pub use workaround::Workaround;

/// MSL source, and what is known about it.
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
    let (text, names) = print::print_with_names(module)?;
    Ok(Output {
        text,
        report,
        names,
    })
}
