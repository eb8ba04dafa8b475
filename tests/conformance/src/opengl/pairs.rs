//! Other people's vertex and fragment shaders, each translated alone, link with each other.

use std::fs;
use std::path::Path;

use anyhow::Result;
use orchil::GlslVersion;
use orchil::reflection::Varying;

use super::host::{self, Translation};
use super::job::Job;
use crate::arguments::Arguments;
use crate::stage::Stage;

/// A job that links, under the name of its case.
pub(super) struct Named {
    pub(super) name: String,
    pub(super) job: Job,
}

/// Each `NAME.vert.spv` with its `NAME.frag.spv`, if both translate and Vulkan could link them.
pub(super) fn load(arguments: &Arguments, version: GlslVersion) -> Result<Vec<Named>> {
    let options = host::options(&toml::Table::new(), version)?;
    let translate = |stage, path: &Path| {
        let input = fs::read(path).ok()?;
        Translation::new(stage, &input, &options).ok()
    };
    let pair = |file: crate::arguments::ShaderFile| {
        let stem = file.path.file_name()?.to_str()?.strip_suffix("vert.spv")?;
        let partner = file.path.with_file_name(format!("{stem}frag.spv"));
        let fragment = translate(Stage::Fragment, &partner)?;
        let vertex = translate(Stage::Vertex, &file.path)?;
        let is_fed = |input| feeds(&vertex.reflection.outputs, input);
        fragment
            .reflection
            .inputs
            .iter()
            .all(is_fed)
            .then_some(())?;
        let job = host::link(&[vertex, fragment]);
        Some(Named {
            name: file.name,
            job,
        })
    };
    Ok((arguments.shader_files()?.into_iter().filter_map(pair)).collect())
}

/// Whether an input is a builtin, or has an output of its scalar type at its place.
fn feeds(outputs: &[Varying], input: &Varying) -> bool {
    let scalar = |it: &Varying| {
        let ty = it.ty.as_deref()?.trim_end_matches('>');
        ty.rsplit('<').next().map(str::to_owned)
    };
    let place = |it: &Varying| (it.location, it.component, scalar(it));
    input.location.is_none() || outputs.iter().any(|output| place(output) == place(input))
}
