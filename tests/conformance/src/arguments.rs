//! The command line.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use walkdir::WalkDir;

use crate::suites::SUITES;
use crate::tools::Library;

/// Runs Orchil's output through reference tools and compares the results.
#[derive(Debug, Parser)]
pub(crate) struct Arguments {
    /// Run only the cases whose name (suite/case) holds one of these texts
    filters: Vec<String>,

    /// Run only these suites
    #[arg(long = "suite", value_name = "NAME", value_delimiter = ',', value_parser = suite_names())]
    suites: Vec<String>,

    /// Leave out the cases whose name holds this text
    #[arg(long, value_name = "TEXT")]
    skip: Vec<String>,

    /// Print the names of the cases instead of running them
    #[arg(long)]
    pub(crate) list: bool,

    /// A folder of .spv files for the suites that also take other people's shaders
    #[arg(long = "shaders", value_name = "DIR")]
    shader_folders: Vec<PathBuf>,

    /// Check only every Nth file of those folders as MSL
    #[arg(long, value_name = "N", default_value = "1")]
    pub(crate) every: std::num::NonZeroUsize,

    /// How many modules to generate
    #[arg(long, default_value_t = 40)]
    count: u64,

    /// The seed of the first generated module; each next one adds 1
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Keep each case's intermediate files below this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) keep: Option<PathBuf>,

    /// How many cases run at once [default: all cores]
    #[arg(long, value_name = "N")]
    pub(crate) jobs: Option<usize>,

    /// Where the reference tools are, or get installed [default: ~/.cache/orchil-conformance]
    #[arg(long, value_name = "DIR", env = "ORCHIL_TOOLS")]
    pub(crate) tools: Option<PathBuf>,

    /// Your own DXC: the dxc program or its libdxcompiler.so [default: dxc on the PATH, if any]
    #[arg(long, value_name = "FILE", env = "ORCHIL_DXC")]
    pub(crate) dxc: Option<PathBuf>,

    /// Serve as a worker process for this library
    #[arg(long, hide = true, requires = "library")]
    pub(crate) worker: Option<Library>,

    /// The file that the worker loads
    #[arg(long, hide = true)]
    pub(crate) library: Option<PathBuf>,
}

fn suite_names() -> PossibleValuesParser {
    PossibleValuesParser::new(SUITES.iter().map(|suite| suite.name))
}

/// A `.spv` file below a folder of `--shaders`.
pub(crate) struct ShaderFile {
    pub(crate) path: PathBuf,
    /// Its path from the folder's own name on, which names its case.
    pub(crate) name: String,
}

impl Arguments {
    /// The seeds of the modules to generate.
    pub(crate) fn seeds(&self) -> impl Iterator<Item = u64> {
        (0..self.count).map(|index| self.seed.wrapping_add(index))
    }

    /// Other people's shaders, in the order of their names.
    pub(crate) fn shader_files(&self) -> Result<Vec<ShaderFile>> {
        let mut files = Vec::new();
        for folder in &self.shader_folders {
            let folder = (folder.canonicalize()).with_context(|| folder.display().to_string())?;
            for entry in WalkDir::new(&folder).sort_by_file_name() {
                let path = entry?.into_path();
                if path.extension().is_some_and(|extension| extension == "spv") {
                    let name = path.strip_prefix(folder.parent().unwrap_or(&folder))?;
                    let name = name.display().to_string();
                    files.push(ShaderFile { path, name });
                }
            }
        }
        Ok(files)
    }

    pub(crate) fn selects_suite(&self, name: &str) -> bool {
        self.suites.is_empty() || self.suites.iter().any(|suite| suite == name)
    }

    pub(crate) fn selects_case(&self, name: &str) -> bool {
        let matches = |texts: &[String]| texts.iter().any(|text| name.contains(text));
        (self.filters.is_empty() || matches(&self.filters)) && !matches(&self.skip)
    }
}
