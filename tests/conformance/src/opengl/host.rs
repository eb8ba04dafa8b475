//! Does what `docs/glsl.md` asks of a host. It knows a translation only by its reflection.

use anyhow::{Context, Result, bail, ensure};
use orchil::reflection::{Detail, Details, Reflection, Resource, SlotKind, Source};
use orchil::{Format, GlslVersion, Options};

use super::job::{Binding, Job, Run, Sampler, Shader, Usage};
use crate::runner::Bench;
use crate::scene::{DRAW_PARAMETERS, PUSH_CONSTANTS, Scene};
use crate::stage::Stage;

/// The GLSL of one stage.
pub(super) struct Translation {
    pub(super) stage: Stage,
    pub(super) text: String,
    pub(super) reflection: Reflection,
}

/// The options for a version, after those of a shader's header.
pub(super) fn options(keys: &toml::Table, version: GlslVersion) -> Result<Options> {
    let mut options = Options::from_toml(&keys.to_string(), Some(Format::Glsl))?;
    options.set("glsl-version", &version.to_string())?;
    // The scene has Vulkan's default domain origin, and four elements in each unbounded array.
    options.set("flip-tess-winding", "true")?;
    options.set("unbounded-array-length", "4")?;
    options.reflect = true;
    Ok(options)
}

impl Translation {
    pub(super) fn new(stage: Stage, input: &[u8], options: &Options) -> Result<Self> {
        let output = orchil::compile(input, options)
            .with_context(|| format!("Orchil refuses the {}", stage.names().extension))?;
        Ok(Self {
            stage,
            text: String::from_utf8(output.code)?,
            reflection: output.reflection.context("there is no reflection")?,
        })
    }

    fn version_at(&self, key: &str) -> Result<GlslVersion> {
        Ok(detail(&self.reflection.details, key, Detail::as_text)?.parse()?)
    }

    pub(super) fn lowest_version(&self) -> Result<GlslVersion> {
        self.version_at("lowest_version")
    }

    /// Saves the text, and has glslang check it.
    pub(super) fn validate(&self, bench: &Bench) -> Result<()> {
        let (version, extension) = (self.version_at("version")?, self.stage.names().extension);
        let file = bench.save(&format!("output.{version}.{extension}"), &self.text)?;
        crate::tools::run(bench.tools.command("glslang").arg(file)).map(drop)
    }

    /// One binding for each element of a resource.
    fn bindings(&self, resource: &Resource, scene: &Scene) -> Result<Vec<Binding>> {
        // An attachment that is fetched from the framebuffer has no slot.
        let Some(slot) = &resource.slot else {
            return Ok(Vec::new());
        };
        let details = &resource.details;
        let states_slots = detail(&self.reflection.details, "states_bindings", Detail::as_flag)?;
        let block = details.get("block").and_then(Detail::as_text);
        let name = block.or(resource.output_name.as_deref());
        let name = name.context("it has no name")?;
        let original = match resource.source {
            Source::PushConstants => PUSH_CONSTANTS,
            Source::DrawParameters => DRAW_PARAMETERS,
            _ => resource.original.context("it has no original binding")?,
        };
        let count = resource.count.context("it has no length")?;
        let binding = |index: u32| {
            let pair = Pair::at(details, index)?;
            let usage = match slot.class {
                SlotKind::UniformBlock if block.is_some() => Usage::UniformBlock,
                SlotKind::UniformBlock => Usage::Rows(number(details, "rows")?),
                SlotKind::StorageBlock => Usage::StorageBlock,
                SlotKind::Image => Usage::Image,
                SlotKind::Texture => Usage::Texture(Sampler {
                    compares: detail(details, "compares", Detail::as_flag)?,
                    mirrors: !pair.sampler.is_multiple_of(2),
                }),
                other => bail!("OpenGL has no slots of the class {other:?}"),
            };
            let name = match detail(details, "is_array", Detail::as_flag)? {
                true => format!("{name}[{index}]"),
                false => name.to_owned(),
            };
            Ok(Binding {
                usage,
                slot: slot.index + index,
                name: (!states_slots || matches!(usage, Usage::Rows(_))).then_some(name),
                resource: (scene.find(original, pair.image))
                    .with_context(|| format!("{original} has no element {}", pair.image))?,
            })
        };
        (0..count).map(binding).collect()
    }
}

/// The elements of the source's arrays that one element of the output stands for.
struct Pair {
    image: u32,
    sampler: u32,
}

impl Pair {
    fn at(details: &Details, index: u32) -> Result<Self> {
        let Some(sampler) = details.get("sampler").and_then(Detail::as_record) else {
            return Ok(Self {
                image: index,
                sampler: index,
            });
        };
        let count = number(sampler, "count")?;
        Ok(Self {
            image: index / count,
            sampler: number(sampler, "element").unwrap_or(index % count),
        })
    }
}

fn detail<'d, T>(
    details: &'d Details,
    key: &str,
    read: impl FnOnce(&'d Detail) -> Option<T>,
) -> Result<T> {
    (details.get(key).and_then(read)).with_context(|| format!("reflection lacks `{key}`"))
}

fn number(details: &Details, key: &str) -> Result<u32> {
    Ok(detail(details, key, Detail::as_number)?.try_into()?)
}

/// A job that only compiles and links.
pub(super) fn link(stages: &[Translation]) -> Job {
    let shader = |it: &Translation| Shader {
        stage: it.stage,
        source: it.text.clone(),
    };
    Job {
        shaders: stages.iter().map(shader).collect(),
        run: None,
    }
}

/// What a program needs to run on a scene, with OpenGL's own conventions.
pub(super) fn bind(stages: &[Translation], scene: &Scene) -> Result<Run> {
    let mut bindings = Vec::new();
    for stage in stages {
        for resource in &stage.reflection.resources {
            let own = stage.bindings(resource, scene);
            bindings.extend(own.with_context(|| resource.name.clone())?);
        }
    }
    ensure_slots_agree(&bindings)?;
    let height = |it: &Translation| {
        let name = it.reflection.details.get("target_height")?.as_text()?;
        Some(name.to_owned())
    };
    let before_rasteriser = stages.iter().filter(|it| it.stage < Stage::Fragment);
    let last = before_rasteriser.max_by_key(|it| it.stage);
    let clip_distances = last.map(|it| number(&it.reflection.details, "clip_distances"));
    let fragment = stages.iter().filter(|it| it.stage == Stage::Fragment);
    let colors = fragment.flat_map(|it| &it.reflection.outputs);
    let resources = scene.entries.iter().map(|entry| entry.resource.clone());
    Ok(Run {
        resources: resources.collect(),
        bindings,
        work: scene.work.clone(),
        written_targets: colors.filter_map(|it| it.location).collect(),
        clip_distances: clip_distances.unwrap_or(Ok(0))?,
        depth_from_zero: false,
        for_window: false,
        target_height: stages.iter().find_map(height),
    })
}

/// All stages of a program share its slots.
fn ensure_slots_agree(bindings: &[Binding]) -> Result<()> {
    for (index, own) in bindings.iter().enumerate() {
        let takes_its_slot = |other: &&Binding| {
            !matches!(own.usage, Usage::Rows(_))
                && std::mem::discriminant(&own.usage) == std::mem::discriminant(&other.usage)
                && own.slot == other.slot
        };
        for other in bindings[..index].iter().filter(takes_its_slot) {
            let is_same = (own.resource, own.usage) == (other.resource, other.usage);
            ensure!(is_same, "{own:?} and {other:?} share a slot");
        }
    }
    Ok(())
}
