//! Builds a kernel for the CPU, and runs it.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, bail};
use orchil::reflection::Source;
use orchil_interpreter::{Inputs, Resource};

use super::Msl;
use super::clang::{Clang, as_cpp};
use super::declarations::{Declaration, Declarations};
use crate::binary::bytes_of;
use crate::runner::Bench;
use crate::tools::run;

const DISPATCH: &str = include_str!("../../metal/dispatch.c");

const BUFFER_SLOTS: usize = 31;

/// Optimised, so that undefined behaviour shows, and with a trap for two kinds of it.
const FLAGS: &[&str] = &[
    "-O1",
    "-fsanitize=signed-integer-overflow,alignment",
    "-fsanitize-trap=all",
    #[cfg(target_arch = "x86_64")]
    "-mf16c",
];

/// The value of each builtin, from the words of `struct Position` in `dispatch.c`.
const BUILTINS: &[(&str, &str)] = &[
    ("threadgroups_per_grid", "AT(0)"),
    ("threadgroup_position_in_grid", "AT(6)"),
    ("thread_position_in_threadgroup", "AT(9)"),
    ("thread_position_in_grid", "AT(6) * AT(3) + AT(9)"),
    ("thread_index_in_threadgroup", "orchil_position[12]"),
];

/// The buffers after the kernel has run on those of `inputs`, with its constants and workgroups.
pub(super) fn dispatch(
    bench: &Bench,
    clang: &Clang,
    msl: &Msl,
    inputs: &Inputs,
) -> Result<BTreeMap<Resource, Vec<u8>>> {
    let source = as_cpp(&msl.text, &inputs.constants) + &invoker(&Declarations::parse(&msl.text)?)?;
    let (object, program) = (bench.folder.join("kernel.o"), bench.folder.join("kernel"));
    let mut compile = clang.command(msl.target);
    compile.args(FLAGS).arg(bench.save("kernel.cpp", source)?);
    run(compile.arg("-c").arg("-o").arg(&object))?;
    let mut link = Clang::program();
    link.arg(bench.save("dispatch.c", DISPATCH)?).arg(object);
    run(link.arg("-lm").arg("-o").arg(&program))?;

    let mut buffers = inputs.buffers.clone();
    let bound = bound_buffers(msl);
    let contents = |slot: &Option<Resource>| inputs.buffers.get(slot.as_ref()?);
    let sizes = bytes_of(
        bound
            .iter()
            .map(|slot| contents(slot).map_or(0, |it| it.len() as u32)),
    );
    let mut files = Vec::new();
    for (index, slot) in bound.iter().enumerate() {
        files.push(bench.save(
            &format!("slot{index}.bin"),
            contents(slot).unwrap_or(&sizes),
        )?);
    }
    let threads = msl.reflection.workgroup_size.context("no workgroup size")?;
    let counts = inputs.workgroups.iter().chain(&threads).map(u32::to_string);
    run(Command::new(program).args(counts).args(&files))?;
    for (slot, file) in bound.into_iter().zip(files) {
        if let Some(resource) = slot {
            buffers.insert(resource, fs::read(file)?);
        }
    }
    Ok(buffers)
}

/// What reflection puts at each buffer slot. The other slots get the sizes buffer.
fn bound_buffers(msl: &Msl) -> [Option<Resource>; BUFFER_SLOTS] {
    let mut bound = [None; BUFFER_SLOTS];
    for resource in &msl.reflection.resources {
        let (Some(first), Some(count)) = (&resource.slot, resource.count) else {
            continue;
        };
        for element in 0..count {
            bound[(first.index + element) as usize] = match (resource.source, resource.original) {
                (Source::PushConstants, _) => Some(Resource::PushConstants),
                (_, Some(binding)) => Some(Resource::Bound { binding, element }),
                _ => None,
            };
        }
    }
    bound
}

/// The function through which `dispatch.c` calls the kernel.
fn invoker(shader: &Declarations) -> Result<String> {
    let arguments: Vec<_> = shader
        .parameters
        .iter()
        .map(argument)
        .collect::<Result<_>>()?;
    Ok(format!(
        "#define AT(i) uint3(orchil_position[i], orchil_position[i + 1], orchil_position[i + 2])
extern \"C\" void orchil_invoke(const thread ulong* orchil_buffers, const thread uint* orchil_position) {{
    {}({});
}}
",
        shader.name,
        arguments.join(", ")
    ))
}

fn argument(parameter: &Declaration) -> Result<String> {
    if let Some(slot) = parameter.index("buffer") {
        let pointee = parameter.ty.trim_end_matches('&');
        return Ok(format!("*({pointee}*)orchil_buffers[{slot}]"));
    }
    match BUILTINS
        .iter()
        .find(|row| parameter.attribute(row.0).is_some())
    {
        Some((_, value)) => Ok((*value).to_owned()),
        None => bail!("the CPU cannot supply {}", parameter.name),
    }
}
