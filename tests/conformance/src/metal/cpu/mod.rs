//! Builds a shader for the CPU, and runs it: a dispatch of a kernel, one vertex or one fragment.

mod ports;
mod resources;

use std::process::Command;

use anyhow::Result;
use orchil_interpreter::{Inputs, Outputs};

use super::Msl;
use super::clang::{Clang, as_cpp};
use super::declarations::Declarations;
use crate::runner::Bench;
use crate::tools::run;
use resources::Files;

const DISPATCH: &str = include_str!("../../../metal/dispatch.c");

/// Optimised, so that undefined behaviour shows, and with a trap for two kinds of it.
const FLAGS: &[&str] = &[
    "-O1",
    "-fsanitize=signed-integer-overflow,alignment",
    "-fsanitize-trap=all",
    #[cfg(target_arch = "x86_64")]
    "-mf16c",
];

/// The start of the function through which `dispatch.c` calls the shader.
const INVOKER: &str = "
#define AT(i) uint3(orchil_position[i], orchil_position[i + 1], orchil_position[i + 2])
extern \"C\" void orchil_invoke(const thread ulong* orchil_files, const thread uint* orchil_position) {
";

/// What the shader leaves behind, in the interpreter's terms.
pub(super) fn dispatch(
    bench: &Bench,
    clang: &Clang,
    msl: &Msl,
    inputs: &Inputs,
) -> Result<Outputs> {
    let shader = Declarations::parse(&msl.text)?;
    let mut files = Files::new(&msl.reflection, inputs);
    let mut source = as_cpp(&msl.text, &inputs.constants) + INVOKER;
    let mut arguments = Vec::new();
    for (index, parameter) in shader.parameters.iter().enumerate() {
        let name = format!("orchil_argument_{index}");
        source += &match files.bind(parameter, &name)? {
            Some(code) => code,
            None => ports::supply(&shader, parameter, &name, inputs)?,
        };
        arguments.push(name);
    }
    let call = format!("{}({})", shader.name, arguments.join(", "));
    let results = ports::Results::of(&shader)?;
    source += &results.report(&call);
    source += "}\n";

    let (object, program) = (bench.folder.join("shader.o"), bench.folder.join("shader"));
    let mut compile = clang.command(msl.target);
    compile.args(FLAGS).arg(bench.save("shader.cpp", source)?);
    run(compile.arg("-c").arg("-o").arg(&object))?;
    let mut link = Clang::program();
    link.arg(bench.save("dispatch.c", DISPATCH)?).arg(object);
    run(link.arg("-lm").arg("-o").arg(&program))?;

    let threads = msl.reflection.workgroup_size;
    let groups = threads.map_or([1; 3], |_| inputs.workgroups);
    let counts = groups.into_iter().chain(threads.unwrap_or([1; 3]));
    let paths = files.save(bench)?;
    let mut command = Command::new(program);
    command.args(counts.map(|it| it.to_string()));
    for (address, path) in files.addresses().zip(&paths) {
        command.arg(address.to_string()).arg(path);
    }
    let printed = run(&mut command)?;
    let mut outputs = files.read_back(&paths)?;
    results.read(&String::from_utf8(printed)?, &mut outputs)?;
    Ok(outputs)
}
