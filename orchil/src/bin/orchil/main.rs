//! The `orchil` command.

mod arguments;
mod batch;
mod dump_ir;
mod failure;
mod input;
mod output;
mod paths;
mod single;

use std::process::ExitCode;

use arguments::Arguments;
use failure::{Failure, report};
use output::Destination;
use paths::STANDARD_STREAM;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            report(&failure);
            failure.exit_code()
        }
    }
}

fn run() -> Result<(), Failure> {
    let (arguments, matches) = Arguments::of_process();
    if let Some(shell) = arguments.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut arguments::command(), "orchil", &mut script);
        return output::write(&Destination::new(STANDARD_STREAM.into()), &script);
    }
    let mut options = arguments.options(&matches)?;
    for path in &arguments.link {
        options.link.push(input::read_shader(path)?);
    }
    match &arguments.out_dir {
        Some(folder) => batch::run(&arguments, &options, folder),
        None => single::run(&arguments, &options),
    }
}
