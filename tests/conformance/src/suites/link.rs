//! The suite `link`: in DXC's own listings, what a stage reads sits where the stage before writes it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::arguments::Arguments;
use crate::binary::Binary;
use crate::catalog::Settings;
use crate::hlsl::NEWEST_MODEL;
use crate::pipeline;
use crate::runner::{Bench, Case};
use crate::signature::Signatures;
use crate::stage::Stage;
use crate::translate;

/// The stages that Direct3D links by register. It links a mesh shader by semantic.
const LINKED: [Stage; 5] = [
    Stage::Vertex,
    Stage::TessellationControl,
    Stage::TessellationEvaluation,
    Stage::Geometry,
    Stage::Fragment,
];

pub(super) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for pipeline in pipeline::translatable()? {
        let sources = &pipeline.sources;
        let stages = sources.stages();
        if stages.len() > 1 && stages.iter().all(|stage| LINKED.contains(stage)) {
            cases.push(Case::new(&sources.name, |bench| {
                check(bench, pipeline.inputs(bench)?, &sources.settings)
            }));
        }
    }
    for file in arguments.shader_files()? {
        if let Some(files) = pipeline_of(&file.path) {
            cases.push(Case::new(file.name, move |bench| {
                check_files(bench, &files)
            }));
        }
    }
    Ok(cases)
}

/// For `x.vert.spv` or `x_vert.spv`, the files beside it that are named alike for the other stages,
/// provided that one is a fragment shader.
fn pipeline_of(vertex: &Path) -> Option<Vec<PathBuf>> {
    let stem = vertex.file_name()?.to_str()?.strip_suffix("vert.spv")?;
    let file =
        |stage: Stage| vertex.with_file_name(format!("{stem}{}.spv", stage.names().extension));
    let files = LINKED.into_iter().map(file).filter(|file| file.exists());
    file(Stage::Fragment).exists().then(|| files.collect())
}

fn check_files(bench: &Bench, files: &[PathBuf]) -> Result<()> {
    let read = |file: &PathBuf| Binary::parse(&fs::read(file)?);
    let stages: Vec<_> = files.iter().map(read).collect::<Result<_>>()?;
    check(bench, &stages, &Settings::default())
}

fn check(bench: &Bench, inputs: &[Binary], settings: &Settings) -> Result<()> {
    let mut before: Option<Signatures> = None;
    let groups = inputs.chunks(if settings.unlinked { 1 } else { inputs.len() });
    let groups = groups.map(|it| translate::to_hlsl(bench, it, &settings.options, NEWEST_MODEL));
    for stage in groups.collect::<Result<Vec<_>>>()?.concat() {
        let signatures = Signatures::parse(&stage.listing(bench)?)?;
        if let Some(before) = before {
            before
                .check_feeds(&signatures, stage.stage)
                .with_context(|| stage.file_name())?;
        }
        before = Some(signatures);
    }
    Ok(())
}
