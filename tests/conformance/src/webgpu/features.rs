//! Our own shaders: those of `features`, and those of `webgpu`, which show what only WGSL needs.

use anyhow::{Context, Result, ensure};

use super::request::{compare, create_pipeline};
use super::translate;
use crate::binary::Binary;
use crate::pipeline::{self, Pipeline};
use crate::runner::{Bench, Case, ensure_says};
use crate::suites::optimized;

/// The shaders that WebGPU cannot express, and what the refusal must name.
const REFUSED: &[(&str, &str)] = &[
    ("atomics_64_bit", "64-bit type"),
    ("atomics_64_bit_shared", "64-bit type"),
    ("barycentrics", "per-vertex"),
    ("buffer_addresses", "buffer device address"),
    ("buffers_64_bit", "64-bit type"),
    ("clip_distances", "`clip_distance` as an input"),
    ("cull_distances", "cull_distance"),
    ("demote", "helper invocations"),
    ("descriptor_indexing", "atomic operation on an image"),
    ("double_functions", "64-bit type"),
    ("double_matrices", "64-bit type"),
    ("helper_invocation", "helper_invocation"),
    ("image_atomics", "atomic operation on an image"),
    ("image_atomics_64_bit", "atomic operation on an image"),
    ("image_comparison_levels", "depth comparison with a bias"),
    ("image_fetches_and_sizes", "multisampled image with layers"),
    ("image_level_clamps", "least level of detail"),
    ("image_level_queries", "level-of-detail query"),
    ("image_sparse_residency", "residency query"),
    ("image_storage", "rg32uint"),
    (
        "image_storage_multisampled",
        "write to a multisampled image",
    ),
    ("interlock", "interlock"),
    ("interpolation_functions", "interpolation function"),
    ("layer_and_viewport", "`layer`"),
    ("multiview", "view_index"),
    ("points", "point_coord"),
    ("sample_position", "sample_position"),
    ("shading_rate", "shading_rate"),
    ("stencil_export", "frag_stencil_ref"),
    ("structured_buffers_sized", "64-bit type"),
    ("subgroup_wide_types", "64-bit type"),
    ("transform_feedback", "transform feedback"),
    ("types_64_bit_float", "64-bit type"),
    ("types_64_bit_integer", "64-bit type"),
    ("varyings_64_bit", "64-bit type"),
];

/// The shaders that show what WebGPU cannot promise, and the code of the warning that must say so.
const WARNED: &[(&str, &str)] = &[
    ("early_fragment_tests", "early-fragment-tests"),
    ("float_precise", "precise"),
];

/// The shaders whose original is no fit reference. Each has a counterpart in `shaders/webgpu`.
const NOT_RUN: &[&str] = &[
    // The scene filters a depth texture's plain samples, which WebGPU forbids.
    "image_comparison",
    // Lavapipe gathers a constant from an integer image whose sampler filters.
    "image_gathers",
    // Lavapipe interpolates a vector of halves wrongly. Dawn hands it floats.
    "varyings_16_bit",
];

pub(super) fn cases() -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for pipeline in pipeline::features()?.iter().chain(pipeline::webgpu()?) {
        let name = &pipeline.sources.name;
        if let Some((_, cause)) = REFUSED.iter().find(|row| row.0 == name) {
            cases.push(Case::new(format!("{name}/refused"), move |bench| {
                let keys = &pipeline.sources.settings.options;
                let outcome = translate(pipeline.inputs(bench)?, &[], keys);
                ensure_says(&outcome.err().context("Orchil does not refuse it")?, cause)
            }));
            continue;
        }
        cases.push(Case::new(format!("{name}/wgsl"), move |bench| {
            check(pipeline, bench, pipeline.inputs(bench)?)
        }));
        cases.push(Case::new(format!("{name}/optimized-wgsl"), move |bench| {
            check(pipeline, bench, &optimized(pipeline, bench)?)
        }));
    }
    Ok(cases)
}

fn check(pipeline: &Pipeline, bench: &Bench, inputs: &[Binary]) -> Result<()> {
    let sources = &pipeline.sources;
    let stock = sources.compile_stock(bench)?;
    let stages = translate(inputs, &stock, &sources.settings.options)?;
    if let Some((_, code)) = WARNED.iter().find(|row| row.0 == sources.name) {
        let is_warned = stages.iter().any(|stage| stage.warning(code).is_some());
        ensure!(is_warned, "there is no warning `{code}`");
        return create_pipeline(bench, &stages);
    }
    if sources.settings.not_run.is_some() || NOT_RUN.contains(&sources.name.as_str()) {
        return create_pipeline(bench, &stages);
    }
    let reference = pipeline.reference(bench)?;
    compare(bench, &stages, &reference.scene, &reference.outcome)
}
