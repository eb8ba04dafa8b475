//! Translates one entry point of one file.

use std::path::Path;

use orchil::Options;

use crate::arguments::Arguments;
use crate::dump_ir;
use crate::failure::{Failure, report};
use crate::input::read_shader;
use crate::output::{Destination, write_translation};
use crate::paths::{STANDARD_STREAM, input_name, is_standard_stream, resolve};

pub(crate) fn run(arguments: &Arguments, options: &Options) -> Result<(), Failure> {
    let input = match arguments.inputs.as_slice() {
        [input] if !input.is_dir() => input,
        [_, .., last] if last == "true" || last == "false" => {
            let advice = "a switch takes its value after `=`, as in --flip-y=false";
            return Err(Failure::usage(advice));
        }
        _ => {
            return Err(Failure::usage(
                "several files, or a folder, need --out-dir DIR",
            ));
        }
    };
    let code = arguments.output.clone();
    let code = Destination::new(code.unwrap_or_else(|| STANDARD_STREAM.into()));
    let reflection = arguments.reflect.clone().map(Destination::new);
    check_destinations(arguments, input, &code, reflection.as_ref())?;

    let mut runner = arguments.runner();
    if arguments.dump_ir {
        runner = runner.with_observer(dump_ir::observer());
    }
    let output = read_shader(input)?.compile_with(options, runner);
    let output = output.map_err(|error| Failure::file(input, error))?;
    for warning in &output.warnings {
        report(format_args!("warning: {}: {warning}", input_name(input)));
    }
    write_translation(&output, &code, reflection.as_ref())
}

/// The code may replace the input, to rewrite it in place. No other file of the run may be replaced.
fn check_destinations(
    arguments: &Arguments,
    input: &Path,
    code: &Destination,
    reflection: Option<&Destination>,
) -> Result<(), Failure> {
    let mut others = arguments.other_inputs();
    if others.any(|other| is_same_file(other, code.file()) && !is_same_file(other, input)) {
        let message = "the output would replace the file of --link or --options";
        return Err(Failure::usage(message));
    }
    let Some(reflection) = reflection else {
        return Ok(());
    };
    let mut others = arguments.other_inputs().chain([input, code.file()]);
    let is_taken = match is_standard_stream(reflection.given()) {
        true => is_standard_stream(code.given()),
        false => others.any(|other| is_same_file(other, reflection.file())),
    };
    match is_taken {
        true => Err(Failure::usage("--reflect needs a file of its own")),
        false => Ok(()),
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    !is_standard_stream(one) && !is_standard_stream(other) && resolve(one) == resolve(other)
}
