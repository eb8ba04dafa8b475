//! The suite `anchor`: the interpreter agrees with lavapipe.
//!
//! The property tests and the suite `generated` trust the interpreter. Here it answers to a driver, on
//! SPIR-V that glslang wrote and that no writer of ours has touched.

use anyhow::{Context, Result};

use crate::arguments::Arguments;
use crate::interpreted::{inputs_of, interpret, outcome_of};
use crate::pipeline::{self, Pipeline, Reference};
use crate::runner::{Bench, Case};
use crate::stage::Stage;

/// The shaders whose names start like this use images, which the interpreter models in its own way.
const NOT_MODELLED: [&str; 2] = ["image_", "descriptor_"];

pub(super) fn cases(_: &Arguments) -> Result<Vec<Case>> {
    let is_anchor = |pipeline: &&Pipeline| {
        let (name, settings) = (&pipeline.sources.name, &pipeline.sources.settings);
        pipeline.sources.stages() == [Stage::Compute]
            && settings.refused.is_none()
            && settings.not_run.is_none()
            && settings.options.is_empty()
            && !NOT_MODELLED.iter().any(|prefix| name.starts_with(prefix))
    };
    let case = |pipeline: &'static Pipeline| {
        Case::new(&pipeline.sources.name, |bench| check(pipeline, bench))
    };
    Ok(pipeline::features()?
        .iter()
        .filter(is_anchor)
        .map(case)
        .collect())
}

pub(super) fn check(pipeline: &Pipeline, bench: &Bench) -> Result<()> {
    let Reference { scene, outcome, .. } = pipeline.reference(bench)?;
    let module = orchil_spirv_reader_lower::read(&pipeline.inputs(bench)?[0].bytes())?;
    bench.save("module.ir", module.to_string())?;
    let entry_point = module.entry_points().next().context("no entry point")?;

    let outputs = interpret(&module, entry_point, &inputs_of(scene))?;
    scene.compare(outcome, &outcome_of(scene, &outputs.buffers))
}
