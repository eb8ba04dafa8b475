//! Runs Orchil's output through reference tools and compares the results.
//!
//! A suite is a function that lists named cases, and a case is a check that passes or says why not.
//! `docs/conformance.md` describes each suite and how to add a shader.

mod arguments;
mod binary;
mod catalog;
mod dxil;
mod hlsl;
mod interpreted;
mod lavapipe;
mod metal;
mod opengl;
mod pipeline;
mod runner;
mod scene;
mod signature;
mod stage;
mod suites;
mod tools;
mod translate;
mod webgpu;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let passed = match (arguments.worker, &arguments.library) {
        (Some(library), Some(path)) => library.serve(path).map(|()| true),
        _ => runner::run(&arguments).map(|tally| tally.failed == 0),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
