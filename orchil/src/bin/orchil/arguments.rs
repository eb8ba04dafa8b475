//! The command line. The flags that say how to translate are the library's settings.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;
use orchil::{Format, Options, Runner, SETTINGS, Setting, SettingKind, Validation};

use crate::failure::Failure;

const EXAMPLES: &str = "\
Examples:
  orchil lit.frag.spv -o lit.frag.hlsl --shader-model 6.2
  orchil lit.frag.spv -o lit.frag.metal --link lit.vert.spv --reflect lit.frag.json
  orchil shaders/ --out-dir build/ --options orchil.toml --link-by-name --reflect-each

Exit status: 0 done, 1 an input was refused, 2 wrong usage.";

/// Translates SPIR-V shaders to HLSL, MSL or SPIR-V.
#[derive(Debug, Parser)]
#[command(name = "orchil", version, after_help = EXAMPLES)]
#[command(arg_required_else_help = true, args_override_self = true)]
pub(crate) struct Arguments {
    /// A SPIR-V binary or IR text; `-` is standard input. With --out-dir, several, or folders
    #[arg(value_name = "INPUT", required_unless_present = "completions")]
    pub(crate) inputs: Vec<PathBuf>,
    /// Write here, not to standard output. .hlsl, .metal, .spv or .ir picks the format
    #[arg(short, long, value_name = "FILE", conflicts_with = "out_dir")]
    pub(crate) output: Option<PathBuf>,
    /// Read settings from a TOML file, whose keys are the flags from "Translation" on
    #[arg(long, value_name = "FILE")]
    options: Option<PathBuf>,
    /// Another stage of the same pipeline, to check and link with; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(crate) link: Vec<PathBuf>,
    /// Also write reflection as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "out_dir")]
    pub(crate) reflect: Option<PathBuf>,
    /// Print a completion script
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub(crate) completions: Option<Shell>,

    /// Translate every entry point of every input into this folder
    #[arg(long, value_name = "DIR", help_heading = "Batches")]
    pub(crate) out_dir: Option<PathBuf>,
    /// The number of threads [default: all cores]
    #[arg(short, long, value_name = "N", help_heading = "Batches")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Link these inputs with each other; may be repeated
    #[arg(
        long,
        value_name = "FILE,FILE",
        requires = "out_dir",
        help_heading = "Batches"
    )]
    pub(crate) pipeline: Vec<String>,
    /// Link the other inputs of a folder whose names agree up to the first dot
    #[arg(long, requires = "out_dir", help_heading = "Batches")]
    pub(crate) link_by_name: bool,
    /// Write reflection beside each output, as <output>.json
    #[arg(long, requires = "out_dir", help_heading = "Batches")]
    pub(crate) reflect_each: bool,

    /// Print the IR on standard error, as read and after each pass
    #[arg(long, conflicts_with = "out_dir", help_heading = "Debugging")]
    pub(crate) dump_ir: bool,
    /// Validate the IR after each pass, not only after reading
    #[arg(long, help_heading = "Debugging")]
    validate_passes: bool,
}

pub(crate) fn command() -> Command {
    Arguments::command().args(flag_settings().map(flag))
}

fn flag_settings() -> impl Iterator<Item = &'static Setting> {
    SETTINGS.iter().filter(|setting| setting.key != "pipeline")
}

fn flag(setting: &Setting) -> Arg {
    let flag = Arg::new(setting.key)
        .long(setting.key)
        .help(setting.help)
        .help_heading(setting.group);
    match setting.kind {
        SettingKind::Value(form) => flag.value_name(form),
        SettingKind::List(form) => flag.value_name(form).action(ArgAction::Append),
        // `--flip-y=false` undoes an options file.
        _ => flag
            .num_args(0..=1)
            .require_equals(true)
            .value_name("BOOL")
            .default_missing_value("true"),
    }
}

impl Arguments {
    /// Parses the process's arguments. Help, the version and wrong usage end the process.
    pub(crate) fn of_process() -> (Self, ArgMatches) {
        let matches = command().get_matches();
        let arguments = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        (arguments, matches)
    }

    /// The options file's settings, then the flags'.
    pub(crate) fn options(&self, matches: &ArgMatches) -> Result<Options, Failure> {
        // An unknown name is reported below, with the other settings.
        let named = matches.get_one::<String>("format");
        let format = (named.and_then(|name| Format::from_name(name)))
            .or_else(|| Format::of_path(self.output.as_ref()?));
        let mut options = self.options_file(format)?;
        options.format = format.unwrap_or(options.format);
        options.reflect = self.reflect.is_some() || self.reflect_each;
        for setting in flag_settings() {
            for value in matches.get_many::<String>(setting.key).unwrap_or_default() {
                options.set(setting.key, value).map_err(Failure::usage)?;
            }
        }
        Ok(options)
    }

    fn options_file(&self, format: Option<Format>) -> Result<Options, Failure> {
        let Some(path) = &self.options else {
            return Ok(Options::default());
        };
        let name = path.display();
        let text = std::fs::read_to_string(path)
            .map_err(|error| Failure::usage(format_args!("{name}: cannot read: {error}")))?;
        Options::from_toml(&text, format)
            .map_err(|error| Failure::usage(format_args!("{name}: {error}")))
    }

    /// The files that are read but not translated.
    pub(crate) fn other_inputs(&self) -> impl Iterator<Item = &Path> {
        self.link.iter().chain(&self.options).map(PathBuf::as_path)
    }

    pub(crate) fn runner<'o>(&self) -> Runner<'o> {
        match self.validate_passes {
            true => Runner::new().with_validation(Validation::EveryPass),
            false => Runner::new(),
        }
    }
}
