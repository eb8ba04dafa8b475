//! Random modules: each passes the check, and does on the CPU what it does in the
//! interpreter. So do two written kernels, for what chance does not reach.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use orchil::{Format, MslArgumentSet, MslArgumentTier, Options, Shader};
use orchil_core_ir::{Binding, Opcode, Scalar, Stage};
use orchil_interpreter::generate::{Config, Program};
use orchil_interpreter::{Inputs, Outputs, Resource, Texture};
use orchil_msl_writer_raise::{Target, Version};

use super::{Clang, Msl, cpu};
use crate::arguments::Arguments;
use crate::binary::bytes_of;
use crate::interpreted::interpret;
use crate::runner::{Bench, Case};

pub(super) fn cases(clang: &Arc<Clang>, arguments: &Arguments) -> Vec<Case> {
    let case = |seed| {
        let clang = Arc::clone(clang);
        Case::new(format!("generated/seed-{seed}"), move |bench| {
            check(bench, &clang, seed)
        })
    };
    let [for_casts, for_bindless] = [clang; 2].map(Arc::clone);
    let casts = Case::new("casts", move |bench| check_casts(bench, &for_casts));
    let bindless = Case::new("bindless", move |bench| {
        check_bindless(bench, &for_bindless)
    });
    arguments
        .seeds()
        .map(case)
        .chain([casts, bindless])
        .collect()
}

/// Before 3.0, float atomics and threadgroup matrices are emulated, and images have no atomics.
fn is_for_old_version(seed: u64) -> bool {
    seed % 4 == 1
}

/// All that Metal has. Every other module is a vertex or fragment shader.
fn config(seed: u64) -> Config {
    let draws = seed % 4 >= 2;
    let mut config = Config::default();
    config.subgroups = false;
    config.images = !is_for_old_version(seed);
    config.entry_points = 1;
    config.buffer_addresses = seed % 5 < 2;
    config.scalars.retain(|&scalar| scalar != Scalar::F64);
    config
        .stages
        .retain(|&stage| (stage != Stage::Compute) == draws);
    config
}

/// Two modules in three have argument buffers: all sets under tier 2, with every other buffer
/// dynamic, or one set under tier 1.
fn options(seed: u64, inputs: &Inputs) -> Options {
    let mut options = Options::default();
    let chosen = &mut options.msl.argument_buffers;
    match seed % 3 {
        0 => {}
        1 => {
            chosen.all_sets = true;
            let binding = |resource: &Resource| match *resource {
                Resource::Bound { binding, .. } => Some(binding),
                _ => None,
            };
            (chosen.dynamic_buffers).extend(inputs.buffers.keys().filter_map(binding).step_by(2));
        }
        _ => {
            chosen.sets.push(MslArgumentSet::new(0, Some(3)));
            chosen.tier = MslArgumentTier::One;
        }
    }
    options
}

fn check(bench: &Bench, clang: &Clang, seed: u64) -> Result<()> {
    let program = Program::from_seed(seed, &config(seed));
    let mut target = Target::default();
    if is_for_old_version(seed) {
        target.version = Version::V2_4;
    }
    let run = &program.runs[0];
    let (ir, options) = (program.module.to_string(), options(seed, &run.inputs));
    let msl = translate_and_check(bench, clang, &ir, options, target)?;

    let mut inputs = run.inputs.clone();
    // A constant that sizes an array has been fixed at its default.
    if program.module.has(Opcode::Extent) {
        inputs.constants.clear();
    }
    let expected = interpret(&program.module, run.entry, &inputs)?;
    let actual = cpu::dispatch(bench, clang, &msl, &inputs)?;
    Ok(program.compare(run.entry, &expected, &actual)?)
}

/// Buffers are checked against the SPIR-V that Orchil writes for the same IR.
fn translate_and_check(
    bench: &Bench,
    clang: &Clang,
    ir: &str,
    options: Options,
    target: Target,
) -> Result<Msl> {
    bench.save("module.ir", ir)?;
    let shader = Shader::read(ir.as_bytes())?;
    let mut to_spirv = Options::default();
    to_spirv.format = Format::Spirv;
    let spirv = shader.clone().compile(&to_spirv)?.code;
    let msl = Msl::translate(shader, options, target)??;
    msl.check(bench, clang, &spirv, "module.metal")?;
    Ok(msl)
}

/// Runs IR text with one entry point in the interpreter.
pub(super) fn interpret_text(ir: &str, inputs: &Inputs) -> Result<Outputs> {
    let module = orchil_core_ir::parse(ir, &[])?;
    let entry = module.entry_points().next().context("no entry point")?;
    interpret(&module, entry, inputs)
}

fn check_casts(bench: &Bench, clang: &Clang) -> Result<()> {
    let ir = include_str!("../../metal/casts.ir");
    let mut target = Target::default();
    target.version = Version::V2_1;
    let msl = translate_and_check(bench, clang, ir, Options::default(), target)?;

    let mut inputs = Inputs::default();
    let floats = |count: u16| bytes_of((1..=count).map(|number| f32::from(number).to_bits()));
    let [crowded, lists] = [0, 1].map(|binding| Resource::from(Binding::new(0, binding)));
    inputs.buffers.insert(crowded, floats(28));
    inputs.buffers.insert(lists, floats(12));
    inputs.buffers.insert(lists.with_element(1), floats(24));

    check_written(bench, clang, ir, &msl, &inputs)
}

/// Two arrays without a length in one set, with more elements than Metal has slots.
fn check_bindless(bench: &Bench, clang: &Clang) -> Result<()> {
    let ir = include_str!("../../metal/bindless.ir");
    let msl = translate_and_check(bench, clang, ir, Options::default(), Target::default())?;

    let mut inputs = Inputs::default();
    let [lists, maps] = [0, 1].map(|binding| Resource::from(Binding::new(1, binding)));
    inputs
        .buffers
        .insert(Binding::new(0, 0).into(), vec![0; 48]);
    for element in 0..200 {
        let texture = Texture::new([1; 3], 1, || 1000 + element);
        inputs.textures.insert(maps.with_element(element), texture);
        inputs
            .buffers
            .insert(lists.with_element(element), bytes_of(element..=2 * element));
    }
    check_written(bench, clang, ir, &msl, &inputs)
}

fn check_written(bench: &Bench, clang: &Clang, ir: &str, msl: &Msl, inputs: &Inputs) -> Result<()> {
    let expected = interpret_text(ir, inputs)?.buffers;
    ensure!(expected != inputs.buffers, "the kernel writes nothing");
    let actual = cpu::dispatch(bench, clang, msl, inputs)?.buffers;
    ensure!(actual == expected, "expected {expected:?}, got {actual:?}");
    Ok(())
}
