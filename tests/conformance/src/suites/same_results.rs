//! The suites `features` and `pipelines`: our shaders, translated, do what the originals do.
//!
//! Each is translated as glslang writes it, and again after `spirv-opt -O`, which turns variables
//! into phis and reshapes the control flow.

use anyhow::{Context, Result, ensure};
use orchil::ShaderModel;

use crate::arguments::Arguments;
use crate::binary::Binary;
use crate::hlsl::{self, Hlsl, NEWEST_MODEL, OLDEST_DXC_MODEL};
use crate::pipeline::{self, Pipeline};
use crate::runner::{Bench, Case, ensure_says};
use crate::scene::Api;
use crate::stage::Stage;
use crate::translate;

pub(super) fn features(_: &Arguments) -> Result<Vec<Case>> {
    Ok(pipeline::features()?.iter().flat_map(cases).collect())
}

pub(super) fn pipelines(_: &Arguments) -> Result<Vec<Case>> {
    Ok(pipeline::stages()?.iter().flat_map(cases).collect())
}

pub(super) fn cases(pipeline: &'static Pipeline) -> Vec<Case> {
    let name = &pipeline.sources.name;
    if let Some(feature) = &pipeline.sources.settings.refused {
        return vec![Case::new(format!("{name}/refused"), move |bench| {
            check_refusal(pipeline, bench, NEWEST_MODEL, feature)
        })];
    }
    vec![
        Case::new(format!("{name}/hlsl"), |bench| {
            let oldest = pipeline.sources.settings.model.max(OLDEST_DXC_MODEL);
            let models = [NEWEST_MODEL, oldest];
            check_hlsl(pipeline, bench, pipeline.inputs(bench)?, &models)
        }),
        Case::new(format!("{name}/spirv"), |bench| {
            check_spirv(pipeline, bench, pipeline.inputs(bench)?)
        }),
        Case::new(format!("{name}/optimized-hlsl"), |bench| {
            check_hlsl(
                pipeline,
                bench,
                &optimized(pipeline, bench)?,
                &[NEWEST_MODEL],
            )
        }),
        Case::new(format!("{name}/optimized-spirv"), |bench| {
            check_spirv(pipeline, bench, &optimized(pipeline, bench)?)
        }),
    ]
}

pub(crate) fn optimized(pipeline: &Pipeline, bench: &Bench) -> Result<Vec<Binary>> {
    let optimize = |input: &Binary| {
        let name = format!("optimized.{}.spv", input.stage.names().extension);
        Binary::parse(&bench.tools.optimize(&bench.save(&name, input.bytes())?)?)
    };
    pipeline.inputs(bench)?.iter().map(optimize).collect()
}

/// Checks that Orchil refuses the pipeline with a message that holds `cause`.
pub(super) fn check_refusal(
    pipeline: &Pipeline,
    bench: &Bench,
    model: ShaderModel,
    cause: &str,
) -> Result<()> {
    let options = &pipeline.sources.settings.options;
    let translated = translate::to_hlsl(bench, pipeline.inputs(bench)?, options, model);
    ensure_says(
        &translated.err().context("Orchil does not refuse it")?,
        cause,
    )
}

/// Compiles the HLSL for each model to DXIL, which runs if it is a compute shader. Each different
/// text also runs on lavapipe.
fn check_hlsl(
    pipeline: &Pipeline,
    bench: &Bench,
    inputs: &[Binary],
    models: &[ShaderModel],
) -> Result<()> {
    let settings = &pipeline.sources.settings;
    let mut already_run = String::new();
    for &model in models {
        let stages = translate::to_hlsl(bench, inputs, &settings.options, model)?;
        let text: String = stages.iter().map(|stage| stage.text.as_str()).collect();
        let listings: String = stages
            .iter()
            .map(|stage| stage.listing(bench))
            .collect::<Result<_>>()?;
        for wanted in &settings.hlsl {
            ensure!(
                text.contains(wanted),
                "the HLSL for {model} lacks {wanted:?}"
            );
        }
        for wanted in &settings.dxil {
            ensure!(
                listings.contains(wanted),
                "the DXIL for {model} lacks {wanted:?}"
            );
        }
        if settings.not_run.is_none() && stages[0].stage == Stage::Compute && !uses_rays(&listings)
        {
            let outcome = pipeline.reference(bench)?.check_dxil(&listings);
            outcome.with_context(|| format!("the DXIL for {model}"))?;
        }
        if text != already_run {
            run_hlsl(pipeline, bench, &stages).with_context(|| format!("model {model}"))?;
            already_run = text;
        }
    }
    Ok(())
}

/// Only lavapipe can trace them.
fn uses_rays(listing: &str) -> bool {
    listing.contains("@dx.op.allocateRayQuery")
}

/// Compares the HLSL with the original on lavapipe, unless the shader's header says why it cannot run.
pub(super) fn run_hlsl(pipeline: &Pipeline, bench: &Bench, stages: &[Hlsl]) -> Result<()> {
    let settings = &pipeline.sources.settings;
    if settings.not_run.is_some() || settings.hlsl_not_run.is_some() {
        return Ok(());
    }
    let reference = pipeline.reference(bench)?;
    let mut binaries: Vec<_> = stages
        .iter()
        .map(|stage| stage.spirv(bench))
        .collect::<Result<_>>()?;
    if settings.dual_source {
        binaries.iter_mut().for_each(hlsl::blend_from_second_target);
    }
    reference.check(bench, &binaries, Api::Direct3D)
}

fn check_spirv(pipeline: &Pipeline, bench: &Bench, inputs: &[Binary]) -> Result<()> {
    let settings = &pipeline.sources.settings;
    let stages = translate::to_spirv(bench, inputs, &settings.options)?;
    if settings.not_run.is_some() {
        return Ok(());
    }
    pipeline
        .reference(bench)?
        .check(bench, &stages, Api::Vulkan)
}
