//! `slatec` has the whole command line of `orchil`, and writes Slate unless it is told otherwise.

use std::process::ExitCode;

use orchil::{Command, Options};
use orchil_example_backend::Slate;

fn main() -> ExitCode {
    let mut options = Options::default();
    options.use_backend::<Slate>();
    Command::new("slatec", env!("CARGO_PKG_VERSION"), options)
        .about("Translates SPIR-V shaders to Slate")
        .run()
}
