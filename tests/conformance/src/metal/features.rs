//! Our own shaders: each compiles for several targets, and each kernel that a CPU can run computes
//! what the original does on lavapipe.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use orchil::{Format, Options, Shader};
use orchil_msl_writer_raise::{Platform, Target, Version};

use super::{Clang, Msl, cpu};
use crate::binary::Binary;
use crate::catalog::{self, Sources};
use crate::interpreted::{inputs_of, outcome_of};
use crate::pipeline::{self, Pipeline, Reference};
use crate::runner::{Bench, Case, ensure_says};
use crate::stage::Stage;

const NEWEST: Target = Target::new(Version::V3_2, Platform::MacOs);

/// Each must compile a shader too, or else refuse it with the version that it needs.
const OTHERS: [Target; 2] = [
    Target::new(Version::V2_1, Platform::MacOs),
    Target::new(Version::V3_1, Platform::Ios),
];

/// The shaders that Metal cannot express, and what the refusal must name.
const REFUSED: &[(&str, &str)] = &[
    ("atomics_64_bit", "64-bit atomic"),
    ("atomics_64_bit_shared", "64-bit atomic"),
    ("barycentrics", "per-vertex fragment input"),
    ("buffers_64_bit", "64-bit float"),
    ("cull_distances", "cull_distance"),
    ("double_functions", "64-bit float"),
    ("double_matrices", "64-bit float"),
    (
        "image_storage_multisampled",
        "write to a multisampled image",
    ),
    ("shading_rate", "shading_rate"),
    ("subgroup_wide_types", "64-bit float"),
    ("transform_feedback", "transform feedback"),
    ("types_64_bit_float", "64-bit float"),
    ("varyings_64_bit", "64-bit input or output"),
];

/// The beginnings of the names of kernels that need a GPU.
const NOT_RUN: &[&str] = &["descriptor_", "image_", "subgroup_"];

pub(super) fn is_refused(name: &str) -> bool {
    REFUSED.iter().any(|row| row.0 == name)
}

/// The shaders that only this suite has, and the pipelines with mesh shaders.
pub(super) fn only_compiled() -> Result<Vec<Sources>> {
    let mut all = catalog::load("pipelines")?;
    all.retain(|sources| sources.stages().contains(&Stage::Mesh));
    all.extend(catalog::load("metal")?);
    Ok(all)
}

pub(super) fn cases(clang: &Arc<Clang>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for pipeline in pipeline::features()?.iter().chain(pipeline::addresses()?) {
        let (name, settings) = (&pipeline.sources.name, &pipeline.sources.settings);
        if let Some((_, feature)) = REFUSED.iter().find(|row| row.0 == name) {
            cases.push(Case::new(format!("{name}/refused"), move |bench| {
                check_refusal(pipeline, bench, feature)
            }));
            continue;
        }
        let shared = Arc::clone(clang);
        cases.push(Case::new(format!("{name}/compiles"), move |bench| {
            check_compiles(&pipeline.sources, pipeline.inputs(bench)?, bench, &shared)
        }));
        let needs_gpu = NOT_RUN.iter().any(|start| name.starts_with(start));
        let is_run = settings.not_run.is_none() && settings.refused.is_none();
        if pipeline.sources.stages() == [Stage::Compute] && !needs_gpu && is_run {
            let shared = Arc::clone(clang);
            cases.push(Case::new(format!("{name}/runs"), move |bench| {
                check_runs(pipeline, bench, &shared)
            }));
        }
    }
    for sources in only_compiled()? {
        let clang = Arc::clone(clang);
        cases.push(Case::new(
            format!("{}/compiles", sources.name),
            move |bench| check_compiles(&sources, &sources.compile(bench)?, bench, &clang),
        ));
    }
    Ok(cases)
}

fn translate(
    sources: &Sources,
    input: &Binary,
    target: Target,
) -> Result<Result<Msl, orchil::Error>> {
    let keys = sources.settings.options.to_string();
    let mut options = Options::from_toml(&keys, Some(Format::Msl))?;
    // The newest target takes the other way to each resource.
    options.msl.argument_buffers.all_sets = target == NEWEST;
    options.msl.unbounded_array_length = (target != NEWEST).then_some(4);
    match Shader::read(&input.bytes()) {
        Ok(shader) => Msl::translate(shader, options, target),
        Err(refusal) => Ok(Err(refusal)),
    }
}

fn check_refusal(pipeline: &Pipeline, bench: &Bench, feature: &str) -> Result<()> {
    for input in pipeline.inputs(bench)? {
        if let Err(refusal) = translate(&pipeline.sources, input, NEWEST)? {
            return ensure_says(&refusal.into(), feature);
        }
    }
    bail!("Orchil does not refuse it")
}

fn check_compiles(
    sources: &Sources,
    inputs: &[Binary],
    bench: &Bench,
    clang: &Clang,
) -> Result<()> {
    for input in inputs {
        for target in [NEWEST].into_iter().chain(OTHERS) {
            let Target {
                version, platform, ..
            } = target;
            let name = format!(
                "{platform}-{version}.{}.metal",
                input.stage.names().extension
            );
            match translate(sources, input, target)? {
                Ok(mut msl) => {
                    // What compiles with the version that reflection reports also does with later ones.
                    let reported = msl.reflection.msl.as_ref().context("no version")?;
                    msl.target.version = reported.lowest_version;
                    msl.check(bench, clang, &input.bytes(), &name)
                        .context(name)?;
                }
                Err(refusal) if target != NEWEST && refusal.to_string().contains("needs MSL") => {}
                Err(refusal) => return Err(refusal).context(name),
            }
        }
    }
    Ok(())
}

/// Runs the kernel as glslang writes it, and again after `spirv-opt`, for the oldest version that
/// takes it, since that one needs the most emulation.
fn check_runs(pipeline: &Pipeline, bench: &Bench, clang: &Clang) -> Result<()> {
    let (input, reference) = (&pipeline.inputs(bench)?[0], pipeline.reference(bench)?);
    let optimized = bench
        .tools
        .optimize(&bench.save("input.spv", input.bytes())?)?;
    let optimized = Binary::parse(&optimized)?;
    let oldest = translate(&pipeline.sources, &optimized, OTHERS[0])?;
    let kernels = [
        ("as compiled", translate(&pipeline.sources, input, NEWEST)??),
        (
            "optimized",
            oldest.or(translate(&pipeline.sources, &optimized, NEWEST)?)?,
        ),
    ];
    let Reference { scene, outcome, .. } = reference;
    for (form, msl) in kernels {
        let outputs = cpu::dispatch(bench, clang, &msl, &inputs_of(scene)).context(form)?;
        let actual = outcome_of(scene, &outputs.buffers);
        scene.compare(outcome, &actual).context(form)?;
    }
    Ok(())
}
