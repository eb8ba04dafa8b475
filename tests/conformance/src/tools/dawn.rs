//! Dawn, Chrome's WebGPU, as a package for Node.js.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{Tools, install, run};
use crate::lavapipe::job::SubgroupSize;

const PACKAGE: &str = "webgpu@0.6.2";
const HOST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/webgpu/host.mjs");

impl Tools {
    /// Carries out the request in a folder, on lavapipe. The first call installs Dawn.
    pub(crate) fn run_on_dawn(&self, folder: &Path, lanes: SubgroupSize) -> Result<()> {
        let mut node = Command::new("node");
        node.arg(HOST).arg(self.dawn()?).current_dir(folder);
        node.env("LD_LIBRARY_PATH", self.environment.join("lib"));
        install::use_lavapipe(&mut node, &self.environment, lanes);
        run(&mut node).map(drop)
    }

    fn dawn(&self) -> Result<PathBuf> {
        let prefix = self.environment.with_file_name("dawn");
        let package = prefix.join("node_modules/webgpu");
        let lock = File::open(&self.environment)?;
        lock.lock()?;
        if !package.exists() {
            eprintln!("installing Dawn in {}", prefix.display());
            let mut npm = Command::new("npm");
            npm.args(["install", "--no-audit", "--ignore-scripts", "--prefix"]);
            run(npm.arg(&prefix).arg(PACKAGE)).context("installing Dawn needs npm on the PATH")?;
        }
        Ok(package)
    }
}
