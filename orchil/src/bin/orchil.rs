//! The `orchil` command.

use std::process::ExitCode;

use orchil::{Command, Options};

const EXAMPLES: &str = "\
Examples:
  orchil lit.frag.spv -o lit.frag.hlsl --shader-model 6.2
  orchil lit.frag.spv -o lit.frag.metal --link lit.vert.spv --reflect lit.frag.json
  orchil lit.frag.spv --inspect
  orchil shaders/ --out-dir build/ --options orchil.toml --link-by-name --reflect-each";

fn main() -> ExitCode {
    Command::new("orchil", env!("CARGO_PKG_VERSION"), Options::default())
        .about("Translates SPIR-V shaders to other shading languages")
        .examples(EXAMPLES)
        .run()
}
