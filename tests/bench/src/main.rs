//! Times Orchil against naga and SPIRV-Cross in one run, and measures how it scales.

mod comparison;
mod growth;
mod memory;
mod phases;
mod synthetic;
mod translators;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;

use translators::Target;

/// Times translation in process, on one thread.
#[derive(Parser)]
#[command(arg_required_else_help = true)]
struct Arguments {
    /// Folders of .spv files. Each gets a row of its own.
    folders: Vec<PathBuf>,
    /// The languages to write.
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "hlsl,msl,spirv,glsl,wgsl"
    )]
    targets: Vec<Target>,
    /// How often each file is timed. The best time counts.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Also time generated shaders at 1, 10 and 100 times the size of a large real one.
    #[arg(long)]
    growth: bool,
    /// What `--growth` starts a new process with.
    #[arg(long, hide = true)]
    time_standard_input: Option<Target>,
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn main() -> std::io::Result<()> {
    let arguments = Arguments::parse();
    if let Some(target) = arguments.time_standard_input {
        return growth::time_standard_input(target);
    }
    // A peer that panics on a file has merely not translated it.
    std::panic::set_hook(Box::new(|_| {}));
    for &target in &arguments.targets {
        if !arguments.folders.is_empty() {
            comparison::report(&arguments.folders, target, arguments.rounds)?;
        }
    }
    drop(std::panic::take_hook());
    if arguments.growth {
        for &target in &arguments.targets {
            growth::report(target, arguments.rounds)?;
        }
    }
    Ok(())
}
