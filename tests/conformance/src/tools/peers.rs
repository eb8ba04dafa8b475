//! The commands of two other translators, whose output shows what Metal's compiler takes.

use std::env;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::{Tools, run};

const NAGA_PACKAGE: &str = "naga-cli@30.0.1";

fn on_path(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    let mut candidates = env::split_paths(&folders).map(|folder| folder.join(program));
    candidates.find(|path| path.is_file())
}

impl Tools {
    /// The `naga` on the `PATH`, or else one that Cargo builds on first use.
    pub(crate) fn naga(&self) -> Result<Command> {
        if let Some(program) = on_path("naga") {
            return Ok(Command::new(program));
        }
        // Cases that start together must not all install it.
        let lock = File::open(&self.environment)?;
        lock.lock()?;
        if !self.environment.join("bin/naga").exists() {
            eprintln!("building naga in {}", self.environment.display());
            let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
            cargo.args(["install", "--quiet", "--debug", "--locked", NAGA_PACKAGE]);
            run(cargo.arg("--root").arg(&self.environment))?;
        }
        Ok(self.command("naga"))
    }

    /// The `spirv-cross` on the `PATH`.
    pub(crate) fn spirv_cross(&self) -> Result<Command> {
        let program = on_path("spirv-cross");
        Ok(Command::new(program.context(
            "this case needs spirv-cross on the PATH; Debian's package has that name",
        )?))
    }
}
