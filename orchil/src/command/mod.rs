//! The command line.

mod arguments;
mod batch;
mod depfile;
mod dump_ir;
mod failure;
mod listed;
mod settings;
mod single;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use self::arguments::Arguments;
use self::failure::{Failure, report};
use crate::files::input::read_shader;
use crate::files::output::{Destination, write_all};
use crate::files::paths::STANDARD_STREAM;
use crate::{Options, Workspace};

const EXIT_STATUS: &str = "Exit status: 0 done, 1 an input was refused, 2 wrong usage.";

/// The whole command line of `orchil`, for a program that brings a [backend](crate::Backend) or
/// defaults of its own.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     let mut options = orchil::Options::default();
///     options.use_backend::<orchil::MslOptions>();
///     orchil::Command::new("to-metal", "1.0", options).run()
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Command {
    parser: clap::Command,
    defaults: Options,
}

impl Command {
    /// A command that applies its options file and flags on top of `defaults`. It has a flag for
    /// each of their [settings](Options::settings).
    pub fn new(name: &'static str, version: &'static str, defaults: Options) -> Self {
        let flags = defaults.settings().into_iter().map(settings::flag);
        let parser = Arguments::command().name(name).version(version).args(flags);
        let parser = parser.after_help(EXIT_STATUS);
        Self { parser, defaults }
    }

    /// Sets the first line of the help.
    #[must_use]
    pub fn about(mut self, line: &'static str) -> Self {
        self.parser = self.parser.about(line);
        self
    }

    /// Sets the text that follows the flags in the help.
    #[must_use]
    pub fn examples(mut self, text: &str) -> Self {
        self.parser = self.parser.after_help(format!("{text}\n\n{EXIT_STATUS}"));
        self
    }

    /// Does what the process's arguments ask, and prints any messages. It is meant to be all of
    /// `main`: help and wrong usage end the process, and on Unix it handles `SIGINT` and `SIGTERM`.
    pub fn run(self) -> ExitCode {
        match self.try_run() {
            Ok(()) => ExitCode::SUCCESS,
            Err(failure) => {
                report(&failure);
                failure.exit_code()
            }
        }
    }

    fn try_run(mut self) -> Result<(), Failure> {
        let matches = self.parser.get_matches_mut();
        let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Some(shell) = arguments.completions {
            let (mut script, name) = (Vec::new(), self.parser.get_name().to_owned());
            clap_complete::generate(shell, &mut self.parser, name, &mut script);
            let destination = Destination::new(STANDARD_STREAM.into());
            return Ok(write_all([(&destination, &script[..])], false)?);
        }
        arguments.warn_of_repeats();
        let mut targets = settings::targets(&self.defaults, &arguments, &matches)?;
        for path in &arguments.link {
            let shader = read_shader(path, &mut Workspace::new())?;
            (targets.iter_mut()).for_each(|options| options.link.push(shader.clone()));
        }
        // Without the handler a run is still right; only an interrupted one may leave a draft.
        #[cfg(unix)]
        let _ = crate::files::drafts::remove_on_interrupt();
        match (arguments.out_dir.last(), &targets[..]) {
            (Some(out_dir), _) => batch::run(&arguments, targets, out_dir),
            (None, [options]) => single::run(&arguments, options),
            (None, _) => Err(Failure::usage("several formats need --out-dir DIR")),
        }
    }
}
