//! Other people's shaders: each that Orchil translates makes a pipeline on a device with WebGPU's
//! default limits, or comes with a warning about what it needs.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use orchil::Shader;

use super::options;
use super::request::{Program, create_pipeline};
use crate::arguments::{Arguments, ShaderFile};
use crate::runner::{Bench, Case};

const NEEDS_MORE: [&str; 2] = ["webgpu-limit", "webgpu-feature"];

pub(super) fn cases(arguments: &Arguments) -> Result<impl Iterator<Item = Case>> {
    let files = arguments.shader_files()?.into_iter();
    let case = |ShaderFile { path, name }| {
        Case::new(format!("folders/{name}"), move |bench| check(&path, bench))
    };
    Ok(files.step_by(arguments.every.get()).map(case))
}

/// The vertex shader beside a fragment shader, unless another stage lies between them.
fn vertex_partner(path: &Path) -> Option<Shader> {
    let stem = path.to_str()?.strip_suffix("frag.spv")?;
    let is_there = |stage| Path::new(&format!("{stem}{stage}.spv")).exists();
    let bytes = fs::read(format!("{stem}vert.spv")).ok()?;
    Shader::read(&bytes)
        .ok()
        .filter(|_| !is_there("geom") && !is_there("tese"))
}

fn check(path: &Path, bench: &Bench) -> Result<()> {
    let Ok(shader) = Shader::read(&fs::read(path)?) else {
        return Ok(());
    };
    let mut options = options(&toml::Table::new())?;
    options.link = [shader].into_iter().chain(vertex_partner(path)).collect();
    // What is refused is the judge's concern. The host stands in for a missing vertex shader.
    let outputs = (options.link.iter()).map_while(|it| it.clone().compile(&options).ok());
    let stages: Vec<_> = outputs.map(Program::new).collect::<Result<_>>()?;
    if stages.is_empty() {
        return Ok(());
    }
    let warning =
        (stages.iter()).find_map(|it| NEEDS_MORE.iter().find_map(|code| it.warning(code)));
    match (create_pipeline(bench, &stages), warning) {
        (Err(_), Some(warning)) => println!("{}: {warning}", path.display()),
        (Err(error), None) => bail!(error),
        (Ok(()), _) => {}
    }
    Ok(())
}
