//! Compiles MSL with clang, against our own header for Metal's library.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow};
use orchil_msl_writer_raise::{Platform, Target};
use tempfile::TempDir;

use super::declarations::Declaration;
use crate::tools::run;

macro_rules! headers {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../metal/", $name)))),*] };
}

const HEADERS: &[(&str, &str)] = headers![
    "metal_stdlib",
    "language.h",
    "vector.h",
    "aggregate.h",
    "arithmetic.h",
    "threads.h",
    "image.h",
    "texture.h",
    "mesh.h",
    "raytracing.h",
    "peers.h"
];

/// The other headers of Metal that naga and SPIRV-Cross include.
const PEER_HEADERS: &[&str] = &["metal_atomic", "metal_raytracing", "simd/simd.h"];

/// C++ for OpenCL 1.0 without its library, with every warning that points at a fault as an error.
const FLAGS: &[&str] = &[
    "-xclcpp",
    "-cl-no-stdinc",
    "-cl-single-precision-constant",
    "-fdeclspec",
    "-ffp-contract=off",
    "-Werror",
    "-Wc++17-extensions",
    "-Wuninitialized",
    "-Wno-unknown-attributes",
    "-Wno-unknown-pragmas",
    // These judge the source shader, not its translation.
    "-Wno-array-bounds",
    "-Wno-constant-logical-operand",
    "-Wno-division-by-zero",
    "-Wno-shift-count-overflow",
    "-Wno-tautological-compare",
    "-Wno-unused-value",
];

/// Clang, with the header precompiled once for each target.
pub(super) struct Clang {
    folder: TempDir,
    precompiled: Mutex<HashMap<Target, PathBuf>>,
}

impl Clang {
    pub(super) fn new() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        for (name, text) in HEADERS {
            fs::write(folder.path().join(name), text)?;
        }
        fs::create_dir(folder.path().join("simd"))?;
        for name in PEER_HEADERS {
            fs::write(folder.path().join(name), "#include <peers.h>\n")?;
        }
        let precompiled = Mutex::default();
        Ok(Self {
            folder,
            precompiled,
        })
    }

    /// The compiler with no flags: `CLANG` if it is set, else `clang`.
    pub(super) fn program() -> Command {
        Command::new(std::env::var_os("CLANG").unwrap_or_else(|| "clang".into()))
    }

    /// Fails with clang's diagnostics unless the file is well formed.
    pub(super) fn check(&self, file: &Path, target: Target) -> Result<()> {
        let header = self.precompile(target)?;
        let mut clang = self.command(target);
        clang.arg("-fsyntax-only").arg("-include-pch").arg(header);
        run(clang.arg(file)).map(drop)
    }

    /// A command that reads MSL for `target`, without the precompiled header.
    pub(super) fn command(&self, target: Target) -> Command {
        let mut clang = Self::program();
        clang.args(FLAGS).arg("-I").arg(self.folder.path());
        clang.arg(format!("-D__METAL_VERSION__={}", version_number(target)));
        if target.platform == Platform::Ios {
            clang.arg("-D__METAL_IOS__");
        }
        clang
    }

    fn precompile(&self, target: Target) -> Result<PathBuf> {
        let mut precompiled = self.precompiled.lock().map_err(|_| anyhow!("poisoned"))?;
        if let Some(path) = precompiled.get(&target) {
            return Ok(path.clone());
        }
        let folder = self.folder.path();
        let path = folder.join(format!("{}.pch", precompiled.len()));
        let mut clang = self.command(target);
        clang.args(["-c", "-Xclang", "-emit-pch", "-fpch-instantiate-templates"]);
        run(clang.arg(folder.join("metal_stdlib")).arg("-o").arg(&path))
            .context("the MSL check needs clang 14 or later, on the PATH or named by CLANG")?;
        precompiled.insert(target, path.clone());
        Ok(path)
    }
}

/// The value of `__METAL_VERSION__`, such as 310.
pub(super) fn version_number(target: Target) -> u32 {
    u32::from(target.version.major()) * 100 + u32::from(target.version.minor()) * 10
}

/// Turns MSL into C++ that clang takes, line for line: each function constant gets an initializer,
/// which for the indices in `constants` has these bits.
pub(super) fn as_cpp(msl: &str, constants: &BTreeMap<u32, u64>) -> String {
    let mut cpp = String::with_capacity(msl.len());
    let mut defined = Vec::new();
    for line in msl.lines() {
        if let Some(constant) = Declaration::function_constant(line) {
            let index = constant.index("function_constant");
            let bits = index.and_then(|index| constants.get(&index));
            defined.extend(bits.map(|_| constant.name));
            let (declaration, ty, bits) =
                (line.trim_end_matches(';'), constant.ty, bits.unwrap_or(&0));
            cpp += &format!("{declaration} = metal::orchil_from_bits<{ty}>({bits}ul);");
        } else {
            // Only a kernel may have threadgroup variables here.
            cpp += &line
                .replace("[[object]]", "kernel")
                .replace("[[mesh]]", "kernel");
        }
        cpp.push('\n');
    }
    let define =
        |cpp: String, name| cpp.replace(&format!("is_function_constant_defined({name})"), "true");
    defined.into_iter().fold(cpp, define)
}
