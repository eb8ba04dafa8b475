//! The suite `shader-model-5`: output for models 5.0 and 5.1 stays inside the language of FXC.
//!
//! FXC itself needs Wine. Two front ends that know nothing newer stand in for it: DXC with
//! `-HV 2016`, and glslang's.

use anyhow::{Context, Result};
use orchil::ShaderModel;

use super::same_results::{check_refusal, run_hlsl};
use crate::arguments::Arguments;
use crate::hlsl::{Hlsl, OLDEST_DXC_MODEL};
use crate::pipeline::{self, Pipeline};
use crate::runner::{Bench, Case};
use crate::tools::run;
use crate::translate;

pub(super) fn cases(_: &Arguments) -> Result<Vec<Case>> {
    Ok(pipeline::translatable()?.map(case).collect())
}

fn case(pipeline: &'static Pipeline) -> Case {
    let name = &pipeline.sources.name;
    if pipeline.sources.settings.model < OLDEST_DXC_MODEL {
        Case::new(name, |bench| check(pipeline, bench))
    } else {
        Case::new(format!("{name}/refused"), |bench| {
            check_refusal(pipeline, bench, ShaderModel::V5_1, "shader model 6.")
        })
    }
}

fn check(pipeline: &Pipeline, bench: &Bench) -> Result<()> {
    let settings = &pipeline.sources.settings;
    let inputs = pipeline.inputs(bench)?;
    let stages = translate::to_hlsl(bench, inputs, &settings.options, settings.model)?;
    for stage in &stages {
        stage.dxil(bench)?;
        if settings.glslang_lacks.is_none() {
            parse_with_glslang(bench, stage).with_context(|| stage.file_name())?;
        }
    }
    run_hlsl(pipeline, bench, &stages)
}

fn parse_with_glslang(bench: &Bench, hlsl: &Hlsl) -> Result<()> {
    let mut glslang = bench.tools.command("glslang");
    glslang
        .current_dir(bench.folder)
        .args([
            "-D",
            "-V",
            "-Od",
            "--quiet",
            "-e",
            "main",
            "-o",
            "glslang.spv",
        ])
        .args(["-S", hlsl.stage.names().extension, &hlsl.file_name()]);
    run(&mut glslang).map(drop)
}
