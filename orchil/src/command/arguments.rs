//! The flags that say what to read and write. Those that say how to translate are settings.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Parser;
use clap_complete::Shell;

use super::failure::report;
use crate::Validation;
use crate::files::{Message, Severity};

// Of a repeated file the last counts. All are kept, to warn of the others.
#[derive(Debug, Parser)]
#[command(about = None, arg_required_else_help = true, args_override_self = true)]
pub(super) struct Arguments {
    /// A SPIR-V binary or IR text; `-` is standard input. With --out-dir, several, or folders
    #[arg(value_name = "INPUT", required_unless_present = "completions")]
    pub(super) inputs: Vec<PathBuf>,
    /// Write here, not to standard output. The extension picks the format
    #[arg(short, long, value_name = "FILE", conflicts_with = "out_dir")]
    pub(super) output: Vec<PathBuf>,
    /// Read settings from a TOML file, whose keys are the flags from "Translation" on
    #[arg(long, value_name = "FILE")]
    pub(super) options: Vec<PathBuf>,
    /// Another stage of the same pipeline, to check and link with; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(super) link: Vec<PathBuf>,
    /// Also write reflection as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "out_dir")]
    pub(super) reflect: Vec<PathBuf>,
    /// Write what the shader declares as JSON, in place of a translation
    #[arg(long, conflicts_with_all = ["out_dir", "reflect", "link", "dump_ir"])]
    pub(super) inspect: bool,
    /// Print a completion script
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub(super) completions: Option<Shell>,

    /// Translate every entry point of every input into this folder
    #[arg(long, value_name = "DIR", help_heading = "Batches")]
    pub(super) out_dir: Vec<PathBuf>,
    /// The number of threads; by default one for each core
    #[arg(short, long, value_name = "N", help_heading = "Batches")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Link the other inputs of a folder whose names agree up to the first dot
    #[arg(long, requires = "out_dir", help_heading = "Batches")]
    pub(super) link_by_name: bool,
    /// Write reflection beside each output, with .json added to its name
    #[arg(long, requires = "out_dir", help_heading = "Batches")]
    pub(super) reflect_each: bool,

    /// List the files that each output depends on, for Make or Ninja
    #[arg(long, value_name = "FILE", help_heading = "Builds")]
    pub(super) depfile: Vec<PathBuf>,
    /// Give the depfile one rule for this target, in place of one for each output
    #[arg(
        long,
        value_name = "FILE",
        requires = "depfile",
        help_heading = "Builds"
    )]
    pub(super) depfile_target: Option<PathBuf>,
    /// Leave a file untouched if it holds its output already
    #[arg(long, help_heading = "Builds")]
    pub(super) keep_unchanged: bool,
    /// Print only errors
    #[arg(short, long, help_heading = "Builds")]
    pub(super) quiet: bool,

    /// Print the IR on standard error, as read and after each pass
    #[arg(long, conflicts_with = "out_dir", help_heading = "Debugging")]
    pub(super) dump_ir: bool,
    /// Validate the IR after each pass, not only after reading
    #[arg(long, help_heading = "Debugging")]
    validate_passes: bool,
}

impl Arguments {
    /// The files that are read but not translated.
    pub(super) fn other_inputs(&self) -> impl Iterator<Item = &Path> {
        let files = self.link.iter().chain(self.options.last());
        files.map(PathBuf::as_path)
    }

    pub(super) fn validation(&self) -> Validation {
        match self.validate_passes {
            true => Validation::EveryPass,
            false => Validation::default(),
        }
    }

    /// Prints a message, unless it is one that `--quiet` hides.
    pub(super) fn say(&self, message: &Message) {
        if !self.quiet || message.severity == Severity::Error {
            report(message);
        }
    }

    pub(super) fn warn_of_repeats(&self) {
        let flags = [
            ("--output", &self.output),
            ("--options", &self.options),
            ("--reflect", &self.reflect),
            ("--out-dir", &self.out_dir),
            ("--depfile", &self.depfile),
        ];
        for (flag, paths) in flags {
            let Some((last, earlier)) = paths.split_last() else {
                continue;
            };
            for path in earlier.iter().filter(|&path| path != last) {
                let (path, last) = (path.display(), last.display());
                let text = format_args!("{flag} {path} is ignored: {flag} {last} replaces it");
                self.say(&Message::new(Severity::Warning, None, text));
            }
        }
    }
}
