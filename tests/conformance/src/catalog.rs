//! The shaders under `shaders/`: which files form a pipeline, and what their headers ask for.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use orchil::ShaderModel;
use serde::{Deserialize, Deserializer};

use crate::binary::Binary;
use crate::lavapipe::job::Topology;
use crate::opengl::Expectation;
use crate::runner::Bench;
use crate::stage::Stage;

const SHADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");

/// What starts a line of settings, in GLSL and in SPIR-V assembly.
const SETTING_MARKS: [&str; 2] = ["//!", ";!"];

/// The macro under which a shader does by hand what its options ask Orchil to do.
const REFERENCE: &str = "REFERENCE";

/// The TOML in the `//!` lines of a pipeline's files. `docs/conformance.md` explains each key.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) target_env: String,
    pub(crate) options: toml::Table,
    #[serde(deserialize_with = "shader_model")]
    pub(crate) model: ShaderModel,
    pub(crate) refused: Option<String>,
    pub(crate) hlsl: Vec<String>,
    pub(crate) dxil: Vec<String>,
    pub(crate) not_run: Option<String>,
    pub(crate) hlsl_not_run: Option<String>,
    pub(crate) glslang_lacks: Option<String>,
    pub(crate) unlinked: bool,
    pub(crate) tolerance: f32,
    pub(crate) comparison_samplers: Vec<u32>,
    pub(crate) workgroups: [u32; 3],
    pub(crate) topology: Topology,
    pub(crate) vertices: u32,
    pub(crate) instances: u32,
    pub(crate) first_vertex: u32,
    pub(crate) first_instance: u32,
    pub(crate) targets: usize,
    pub(crate) samples: u32,
    pub(crate) layers: u32,
    pub(crate) multiview: bool,
    pub(crate) dual_source: bool,
    pub(crate) opengl: Expectation,
    pub(crate) opengl_es: Expectation,
    pub(crate) webgl_lacks: Option<String>,
    pub(crate) for_window: bool,
}

fn shader_model<'de, D: Deserializer<'de>>(from: D) -> Result<ShaderModel, D::Error> {
    let text = String::deserialize(from)?;
    text.parse().map_err(serde::de::Error::custom)
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            target_env: "vulkan1.2".to_owned(),
            options: toml::Table::new(),
            model: ShaderModel::V5_0,
            refused: None,
            hlsl: Vec::new(),
            dxil: Vec::new(),
            not_run: None,
            hlsl_not_run: None,
            glslang_lacks: None,
            unlinked: false,
            tolerance: 0.001,
            comparison_samplers: Vec::new(),
            workgroups: [1; 3],
            topology: Topology::Triangles,
            vertices: 3,
            instances: 1,
            first_vertex: 0,
            first_instance: 0,
            targets: 1,
            samples: 1,
            layers: 1,
            multiview: false,
            dual_source: false,
            opengl: Expectation::default(),
            opengl_es: Expectation::default(),
            webgl_lacks: None,
            for_window: false,
        }
    }
}

/// The files of one folder that share a name: the stages of one pipeline.
pub(crate) struct Sources {
    pub(crate) name: String,
    pub(crate) settings: Settings,
    files: Vec<PathBuf>,
    has_reference: bool,
}

/// The pipelines in a folder of `shaders/`, by name.
pub(crate) fn load(folder: &str) -> Result<Vec<Sources>> {
    let folder = Path::new(SHADERS).join(folder);
    let mut pipelines: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for entry in fs::read_dir(&folder).with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().display().to_string();
        pipelines.entry(name).or_default().push(path);
    }
    (pipelines.into_iter())
        .map(|(name, files)| Sources::read(&name, files).context(name))
        .collect()
}

impl Sources {
    fn read(name: &str, mut files: Vec<PathBuf>) -> Result<Self> {
        files.sort_by_key(|file| stage_of(file));
        let texts: Vec<_> = files
            .iter()
            .map(fs::read_to_string)
            .collect::<Result<_, _>>()?;
        let lines: Vec<_> = (texts.iter().flat_map(|text| text.lines()))
            .filter_map(|line| {
                SETTING_MARKS
                    .iter()
                    .find_map(|mark| line.strip_prefix(mark))
            })
            .collect();
        Ok(Self {
            name: name.to_owned(),
            settings: toml::from_str(&lines.join("\n"))?,
            has_reference: texts.iter().any(|text| text.contains(REFERENCE)),
            files,
        })
    }

    /// In the order of a pipeline.
    pub(crate) fn stages(&self) -> Vec<Stage> {
        self.files.iter().map(|file| stage_of(file)).collect()
    }

    /// The SPIR-V that Orchil is given.
    pub(crate) fn compile(&self, bench: &Bench) -> Result<Vec<Binary>> {
        self.compile_with(bench, "input", &[])
    }

    /// The SPIR-V that translations must agree with, where that is not the input.
    pub(crate) fn compile_reference(&self, bench: &Bench) -> Result<Option<Vec<Binary>>> {
        let compile = || self.compile_with(bench, "reference", &[&format!("-D{REFERENCE}")]);
        self.has_reference.then(compile).transpose()
    }

    fn compile_with(&self, bench: &Bench, role: &str, flags: &[&str]) -> Result<Vec<Binary>> {
        let flags = [flags, &["--target-env", &self.settings.target_env]].concat();
        let compile = |file: &PathBuf| {
            let extension = stage_of(file).names().extension;
            let output = bench.folder.join(format!("{role}.{extension}.spv"));
            Binary::parse(&if file.extension().is_some_and(|it| it == "spvasm") {
                bench.tools.assemble(file, &output)?
            } else {
                bench.tools.compile_glsl(file, &flags, &output)?
            })
        };
        self.files.iter().map(compile).collect()
    }

    /// The stock shaders that complete the pipeline.
    pub(crate) fn compile_stock(&self, bench: &Bench) -> Result<Vec<Binary>> {
        let stages = self.stages();
        let mut files = Vec::new();
        if stages.iter().all(|stage| stage.draws()) {
            if !stages.contains(&Stage::Vertex) && !stages.contains(&Stage::Mesh) {
                files.push(Path::new(SHADERS).join("stock/triangle.vert"));
            }
            if !stages.contains(&Stage::Fragment) {
                files.push(Path::new(SHADERS).join("stock/color.frag"));
            }
        }
        Self::read("stock", files)?.compile_with(bench, "stock", &[])
    }
}

/// Files of SPIR-V assembly hold compute shaders.
fn stage_of(file: &Path) -> Stage {
    let extension = file.extension().and_then(|extension| extension.to_str());
    extension
        .and_then(Stage::from_extension)
        .unwrap_or(Stage::Compute)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_header_parses_and_files_group_in_pipeline_order() -> Result<()> {
        assert!(!load("features")?.is_empty());
        let pipelines = load("pipelines")?;
        let task = pipelines
            .iter()
            .find(|sources| sources.name == "task_payload");
        let task = task.context("the pipeline is missing")?;
        assert_eq!(task.stages(), [Stage::Task, Stage::Mesh]);
        assert_eq!(task.settings.workgroups, [2, 1, 1]);
        Ok(())
    }
}
