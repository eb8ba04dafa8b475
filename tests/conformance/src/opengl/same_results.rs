//! Our pipelines do on Mesa's OpenGL and OpenGL ES what their originals do on lavapipe.

use anyhow::{Context, Result, ensure};
use orchil::{GlslVersion, Shader};
use serde::Deserialize;
use serde_bytes::ByteBuf;

use super::host::{self, Translation};
use super::job::{Api, Job, Run};
use crate::binary::Binary;
use crate::lavapipe::job::Outcome;
use crate::pipeline::Pipeline;
use crate::runner::{Bench, Case, ensure_says};
use crate::scene::Scene;
use crate::suites::optimized;

/// What a shader's header says under `opengl` or `opengl_es`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Expectation {
    /// Text that Orchil's refusal must hold.
    refused: Option<String>,
    /// Why only glslang checks it.
    not_run: Option<String>,
    /// Why only Mesa checks it.
    glslang_lacks: Option<String>,
}

impl Expectation {
    pub(super) fn is_refused(&self) -> bool {
        self.refused.is_some()
    }

    pub(super) fn of(pipeline: &Pipeline, api: Api) -> &Self {
        match api {
            Api::Desktop => &pipeline.sources.settings.opengl,
            Api::Es => &pipeline.sources.settings.opengl_es,
        }
    }
}

pub(super) fn cases(pipeline: &'static Pipeline) -> Vec<Case> {
    let name = &pipeline.sources.name;
    let case = |label, api, optimizes| {
        Case::new(format!("{name}/{label}"), move |bench| match optimizes {
            true => check(pipeline, bench, &optimized(pipeline, bench)?, api),
            false => check(pipeline, bench, pipeline.inputs(bench)?, api),
        })
    };
    // OpenGL ES needs more rewriting, so it is the one to get the other control flow.
    let is_es = !Expectation::of(pipeline, Api::Es).is_refused();
    let optimized_api = if is_es { Api::Es } else { Api::Desktop };
    vec![
        case("desktop", Api::Desktop, false),
        case("es", Api::Es, false),
        case("optimized", optimized_api, true),
    ]
}

/// Checks the usual version of an API, and then the lowest that reflection names.
fn check(pipeline: &Pipeline, bench: &Bench, inputs: &[Binary], api: Api) -> Result<()> {
    let usual = super::usual_version(api);
    let translated = translate(pipeline, bench, inputs, usual);
    if let Some(cause) = &Expectation::of(pipeline, api).refused {
        return ensure_says(&translated.err().context("it is not refused")?, cause);
    }
    let stages = translated?;
    check_version(pipeline, bench, &stages, api, usual).context(usual)?;
    let lowest = lowest_version(&stages)?;
    if lowest != usual {
        let stages = translate(pipeline, bench, inputs, lowest).context(lowest)?;
        check_version(pipeline, bench, &stages, api, lowest).context(lowest)?;
    }
    Ok(())
}

pub(super) fn lowest_version(stages: &[Translation]) -> Result<GlslVersion> {
    let versions = stages.iter().map(Translation::lowest_version);
    let versions: Vec<_> = versions.collect::<Result<_>>()?;
    (versions.into_iter().max_by_key(|it| it.number())).context("there is no stage")
}

/// Only OpenGL 4.5 can take Vulkan's range of depths as it is.
fn has_clip_control(version: GlslVersion) -> bool {
    version.number() >= 450
}

/// The stages of a pipeline and the stock shaders that complete it, linked with one another.
pub(super) fn translate(
    pipeline: &Pipeline,
    bench: &Bench,
    inputs: &[Binary],
    version: GlslVersion,
) -> Result<Vec<Translation>> {
    let settings = &pipeline.sources.settings;
    let stages = [inputs, pipeline.stock(bench)?].concat();
    let mut options = host::options(&settings.options, version)?;
    options.set("expand-depth", &(!has_clip_control(version)).to_string())?;
    if stages.iter().all(|input| input.stage.draws()) && !settings.unlinked {
        let read = |input: &Binary| Shader::read(&input.bytes());
        options.link = stages.iter().map(read).collect::<Result<_, _>>()?;
    }
    let translate = |input: &Binary| Translation::new(input.stage, &input.bytes(), &options);
    stages.iter().map(translate).collect()
}

fn check_version(
    pipeline: &Pipeline,
    bench: &Bench,
    stages: &[Translation],
    api: Api,
    version: GlslVersion,
) -> Result<()> {
    let (settings, expectation) = (&pipeline.sources.settings, Expectation::of(pipeline, api));
    let is_run = settings.not_run.is_none() && expectation.not_run.is_none();
    ensure!(
        is_run || expectation.glslang_lacks.is_none(),
        "its header leaves nothing to check"
    );
    if expectation.glslang_lacks.is_none() {
        stages.iter().try_for_each(|stage| stage.validate(bench))?;
    }
    if !is_run {
        return Ok(());
    }
    let reference = pipeline.reference(bench)?;
    let mut job = job(stages, &reference.scene, &reference.outcome)?;
    if let Some(run) = &mut job.run {
        run.depth_from_zero = has_clip_control(version);
        run.for_window = settings.for_window;
    }
    let lanes = reference.scene.subgroup_size;
    let outcome = bench.tools.run_on_opengl(api, lanes, &job)?;
    reference.scene.compare(&reference.outcome, &outcome)
}

/// A job whose memory starts as it did in the run on lavapipe that gave `expected`.
pub(super) fn job(stages: &[Translation], scene: &Scene, expected: &Outcome) -> Result<Job> {
    let mut run: Run = host::bind(stages, scene)?;
    for (resource, after) in run.resources.iter_mut().zip(&expected.resources) {
        let whole = resource.contents.iter().cycle().take(after.len());
        resource.contents = ByteBuf::from(whole.copied().collect::<Vec<_>>());
    }
    Ok(Job {
        run: Some(run),
        ..host::link(stages)
    })
}
