//! What the host in `webgpu/` is asked to do, and what it leaves behind. `request.d.ts` has the same
//! types.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, bail};
use orchil::backend::Detail;
use orchil::reflection::{Reflection, Resource, ResourceKind as Reflected, Source};
use orchil::{Output, Warning};
use serde::Serialize;

use crate::lavapipe::job::{
    self, Channels, Format, Geometry, IMAGE_SIDE, Outcome, ResourceKind, Scalar, SubgroupSize,
    Topology, Vertices,
};
use crate::runner::Bench;
use crate::scene::{DRAW_PARAMETERS, PUSH_CONSTANTS, Scene};

/// Any width will do for the texture that stands for a texel buffer.
const TEXEL_BUFFER_WIDTH: u32 = 64;
const ATTRIBUTES_FILE: &str = "attributes";
/// The host reads every target as four 32-bit channels.
const TARGET_TEXEL_BYTES: usize = 16;

/// One translated stage.
#[derive(Serialize)]
pub(super) struct Program {
    pub(super) code: String,
    pub(super) reflection: Reflection,
    /// The values of overrides, by id.
    pub(super) constants: BTreeMap<u32, f64>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Program {
    pub(super) fn new(output: Output) -> Result<Self> {
        Ok(Self {
            code: String::from_utf8(output.code)?,
            reflection: output.reflection.context("there is no reflection")?,
            constants: BTreeMap::new(),
            warnings: output.warnings,
        })
    }

    /// The writer's first warning with this code.
    pub(super) fn warning(&self, code: &str) -> Option<&Warning> {
        (self.warnings.iter()).find(|it| matches!(it, Warning::Backend(it) if it.code == code))
    }
}

#[derive(Serialize)]
struct Request<'a> {
    stages: &'a [Program],
    run: Option<Run>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    memories: Vec<Vec<Option<Memory>>>,
    push_constants: String,
    work: Work,
}

#[derive(Serialize)]
struct Memory {
    file: String,
    texture: Option<Texture>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Texture {
    format: String,
    texel_bytes: u32,
    size: [u32; 3],
    levels: u32,
    samples: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Work {
    Dispatch([u32; 3]),
    Draw {
        side: u32,
        topology: &'static str,
        range: [u32; 4],
        attributes: &'static str,
        stride: u32,
        samples: u32,
        dual_source: bool,
    },
}

fn send(bench: &Bench, request: &Request, lanes: SubgroupSize) -> Result<()> {
    for stage in request.stages {
        let name = format!("{}.wgsl", stage.reflection.entry_point.stage);
        bench.save(&name, &stage.code)?;
    }
    bench.save("request.json", serde_json::to_vec(request)?)?;
    bench.tools.run_on_dawn(bench.folder, lanes)
}

/// Creates the pipeline, on a device with WebGPU's default limits.
pub(super) fn create_pipeline(bench: &Bench, stages: &[Program]) -> Result<()> {
    send(bench, &Request { stages, run: None }, SubgroupSize::Eight)
}

/// Runs the stages on a scene, and gives the start of each entry that they can have written.
pub(super) fn run(
    bench: &Bench,
    stages: &[Program],
    scene: &Scene,
    work: &job::Work,
) -> Result<Vec<Option<Vec<u8>>>> {
    for (index, entry) in scene.entries.iter().enumerate() {
        bench.save(&file_name(index), &entry.resource.contents)?;
    }
    let memories = |stage: &Program| {
        let resources = stage.reflection.resources.iter();
        resources.map(|it| memory(scene, it)).collect()
    };
    let run = Some(Run {
        memories: stages.iter().map(memories).collect::<Result<_>>()?,
        push_constants: file_name(scene.index_of(PUSH_CONSTANTS, 0)?),
        work: describe_work(bench, work)?,
    });
    send(bench, &Request { stages, run }, scene.subgroup_size)?;
    let after = |index| fs::read(bench.folder.join(file_name(index) + ".after")).ok();
    Ok((0..scene.entries.len()).map(after).collect())
}

/// Runs the stages on a scene, and fails unless they leave what the original did.
pub(super) fn compare(
    bench: &Bench,
    stages: &[Program],
    scene: &Scene,
    expected: &Outcome,
) -> Result<()> {
    let written = run(bench, stages, scene, &scene.work)?;
    let mut actual = Outcome::default();
    for ((entry, written), whole) in scene.entries.iter().zip(written).zip(&expected.resources) {
        let written = written.unwrap_or_default();
        let rest = entry.resource.contents.iter().cycle().skip(written.len());
        let bytes = written.iter().chain(rest).take(whole.len()).copied();
        actual.resources.push(Vec::from_iter(bytes).into());
    }
    for (index, whole) in expected.targets.iter().enumerate() {
        let target = fs::read(bench.folder.join(format!("target-{index}")));
        (actual.targets).push(target.unwrap_or_else(|_| vec![0; whole.len()]).into());
    }
    // The host has no stencil, so those words are the original's.
    actual.depth_stencil.clone_from(&expected.depth_stencil);
    if !expected.depth_stencil.is_empty() {
        let depths = fs::read(bench.folder.join("depth"))?;
        let samples = actual.depth_stencil.chunks_mut(2 * size_of::<f32>());
        for (sample, texel) in samples.zip(depths.chunks(TARGET_TEXEL_BYTES)) {
            sample[..size_of::<f32>()].copy_from_slice(&texel[..size_of::<f32>()]);
        }
    }
    scene.compare(expected, &actual)
}

fn file_name(entry: usize) -> String {
    format!("memory-{entry}")
}

/// What reflection says belongs in a resource.
fn memory(scene: &Scene, resource: &Resource) -> Result<Option<Memory>> {
    let slot = match (resource.kind, resource.source, resource.original) {
        (Reflected::Sampler | Reflected::ComparisonSampler, ..) => return Ok(None),
        (_, Source::Descriptor, Some(original)) => original,
        (_, Source::PushConstants, _) => PUSH_CONSTANTS,
        (_, Source::DrawParameters, _) => DRAW_PARAMETERS,
        (_, source, _) => bail!("a WebGPU host has nothing for {source:?}"),
    };
    let element = resource.details.get("array_element");
    let element = u32::try_from(element.and_then(Detail::as_number).unwrap_or(0))?;
    let index = scene.index_of(slot, element)?;
    Ok(Some(Memory {
        file: file_name(index),
        texture: texture(&scene.entries[index].resource),
    }))
}

fn texture(resource: &job::Resource) -> Option<Texture> {
    let plain = |Format { scalar, channels }| {
        let (channels, texel_bytes) = match channels {
            Channels::One => ("r", 4),
            Channels::Two => ("rg", 8),
            Channels::Four => ("rgba", 16),
        };
        let kind = match scalar {
            Scalar::Unsigned => "uint",
            Scalar::Signed => "sint",
            Scalar::Float => "float",
        };
        Texture {
            format: format!("{channels}32{kind}"),
            texel_bytes,
            size: [1; 3],
            levels: 1,
            samples: 1,
        }
    };
    match resource.kind {
        ResourceKind::Buffer => None,
        ResourceKind::TexelBuffer(format) => {
            let plain = plain(format);
            let texels = resource.contents.len() as u32 / plain.texel_bytes;
            let size = [TEXEL_BUFFER_WIDTH, texels / TEXEL_BUFFER_WIDTH, 1];
            Some(Texture { size, ..plain })
        }
        ResourceKind::Image { shape, format } => Some(Texture {
            size: shape.extent(0),
            levels: shape.levels(),
            samples: shape.samples(),
            ..plain(format)
        }),
    }
}

fn describe_work(bench: &Bench, work: &job::Work) -> Result<Work> {
    let (draw, vertices) = match work {
        job::Work::Dispatch { workgroups } => return Ok(Work::Dispatch(*workgroups)),
        job::Work::Draw(
            draw @ job::Draw {
                geometry: Geometry::Vertices(vertices),
                ..
            },
        ) => (draw, vertices),
        _ => bail!("WebGPU has neither meshes nor rays"),
    };
    bench.save(ATTRIBUTES_FILE, &vertices.attributes)?;
    Ok(Work::Draw {
        side: IMAGE_SIDE,
        topology: match vertices.topology {
            Topology::Points => "point-list",
            Topology::Lines => "line-list",
            Topology::Triangles => "triangle-list",
            other => bail!("WebGPU cannot draw {other:?}"),
        },
        range: [
            vertices.count,
            vertices.instances,
            vertices.first_vertex,
            vertices.first_instance,
        ],
        attributes: ATTRIBUTES_FILE,
        stride: Vertices::STRIDE,
        samples: draw.samples,
        dual_source: draw.dual_source,
    })
}
