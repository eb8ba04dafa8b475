//! A small backend built on Orchil's public APIs alone.
//!
//! Its target is Slate, a made-up C-like language for vertex and fragment shaders. A Slate shader
//! takes one array of four-float registers and returns another, and has a `saturate` that costs nothing.
//!
//! ```
//! let text = "
//!     %main = @fragment func(%shade:f32 [@location(0)]):f32 [@location(0)] {
//!       $B1: {
//!         %1:f32 = clamp %shade, 0.0f, 1.0f
//!         ret %1
//!       }
//!     }";
//! let mut module = orchil_core_ir::parse(text, &[])?;
//! let slate = orchil_example_backend::write(&mut module)?;
//! assert!(slate.contains("return saturate(shade);"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod dialect;
mod print;
mod registers;
mod saturate;

use orchil_core_ir::Module;
use orchil_core_transform::{self as shared, Error, ExitRules, Runner, shader_io, specialize};

pub use backend::Slate;
pub use dialect::DIALECT;
pub use print::print;

/// Rewrites a module of core IR until each instruction has a spelling in Slate.
pub fn raise(module: &mut Module, runner: &mut Runner<'_>) -> Result<(), Error> {
    raise_with(module, &shader_io::Options::default(), runner)
}

fn raise_with(
    module: &mut Module,
    io: &shader_io::Options,
    runner: &mut Runner<'_>,
) -> Result<(), Error> {
    let defaults = specialize::Options::new(Vec::new(), specialize::Scope::All);
    runner.run(module, "specialize", |m| specialize::run(m, &defaults))?;
    runner.run(module, "shader_io", |m| {
        shader_io::run(m, io, |entry| Box::new(registers::Registers::new(entry)))
    })?;
    runner.run(module, "saturate", saturate::run)?;

    // What the shared printer needs: the jumps and the variables of C.
    runner.run(module, "legalize_exits", |m| {
        shared::legalize_exits(m, ExitRules::default())
    })?;
    runner.run(module, "values_to_vars", shared::values_to_vars)?;
    runner.run(module, "declare_variables", shared::declare_variables)?;
    runner.run(module, "dead_code", shared::dead_code)
}

/// Raises a module and prints it.
pub fn write(module: &mut Module) -> Result<String, Error> {
    raise(module, &mut Runner::new())?;
    print(module)
}

/// Refuses something that Slate cannot say.
fn lacks(feature: impl Into<String>) -> Error {
    Error::unsupported(feature, "Slate has no way to express it")
}
