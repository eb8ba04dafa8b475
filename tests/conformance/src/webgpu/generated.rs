//! Random modules do on Dawn what they do in the interpreter.

use anyhow::{Context, Result};
use orchil_core_ir::Scalar;
use orchil_interpreter::generate;

use super::options;
use super::request::{Program, run};
use crate::arguments::Arguments;
use crate::catalog::Settings;
use crate::interpreted::{fill_scene, interpret, resource_of};
use crate::lavapipe::job::{SubgroupSize, Work};
use crate::runner::{Bench, Case};
use crate::scene::Scene;
use crate::suites::{generator_config, given_constants};

pub(super) fn cases(arguments: &Arguments) -> impl Iterator<Item = Case> {
    let case = |seed| Case::new(format!("generated/seed-{seed}"), move |it| check(seed, it));
    arguments.seeds().map(case)
}

fn check(seed: u64, bench: &Bench) -> Result<()> {
    let mut config = generator_config();
    config.scalars.retain(|&it| Scalar::bits(it) < 64);
    let program = generate::Program::from_seed(seed, &config);
    let generate::Run { entry, inputs, .. } = &program.runs[0];
    let text = program.module.to_string();
    bench.save("module.ir", &text)?;
    let expected = interpret(&program.module, *entry, inputs)?;

    // The pipeline sets each constant that reflection shows as open, and Orchil builds in the others.
    let mut options = options(&toml::Table::new())?;
    let translate = |options: &_| {
        Program::new(orchil::compile(text.as_bytes(), options).context("Orchil refuses it")?)
    };
    let is_open = |stage: &Program, id| {
        let mut all = stage.reflection.constants.iter();
        all.any(|it| it.id == Some(id) && it.value.is_none())
    };
    let (first, given) = (
        translate(&options)?,
        given_constants(&program.module, inputs),
    );
    for (&id, value) in given.iter().filter(|&(&id, _)| !is_open(&first, id)) {
        options.set("constant", &format!("{id}={value}"))?;
    }
    let mut stage = translate(&options)?;
    for (id, value) in given {
        if is_open(&stage, id) {
            stage.constants.insert(id, value.parse()?);
        }
    }

    let mut scene = Scene::new(&[], &Settings::default())?;
    scene.subgroup_size = SubgroupSize::Four;
    fill_scene(&mut scene, inputs)?;
    let workgroups = inputs.workgroups;
    let written = run(bench, &[stage], &scene, &Work::Dispatch { workgroups })?;
    for (entry, written) in scene.entries.iter().zip(written) {
        let resource = resource_of(entry);
        if let Some(expected) = expected.buffers.get(&resource) {
            let actual = written.as_ref().unwrap_or(&entry.resource.contents);
            program.compare_buffer(resource, expected, &actual[..expected.len()])?;
        }
    }
    Ok(())
}
