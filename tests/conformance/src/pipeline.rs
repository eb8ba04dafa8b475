//! One of our pipelines, with its SPIR-V and its expected results, each made once for all suites.

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use serde_bytes::ByteBuf;

use crate::binary::Binary;
use crate::catalog::{self, Sources};
use crate::dxil;
use crate::lavapipe::job::Outcome;
use crate::runner::Bench;
use crate::scene::{Api, Entry, Scene};

/// A value that is made when it is first needed, or the reason why it cannot be.
struct Once<T>(OnceLock<Result<T>>);

impl<T> Once<T> {
    const fn new() -> Self {
        Self(OnceLock::new())
    }

    fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let result = self.0.get_or_init(make).as_ref();
        result.map_err(|error| anyhow!("{error:#}"))
    }
}

pub(crate) struct Pipeline {
    pub(crate) sources: Sources,
    inputs: Once<Vec<Binary>>,
    stock: Once<Vec<Binary>>,
    reference: Once<Reference>,
}

/// What the original does on lavapipe.
pub(crate) struct Reference {
    pub(crate) scene: Scene,
    pub(crate) outcome: Outcome,
    stock: Vec<Binary>,
}

/// The pipelines that each show one feature.
pub(crate) fn features() -> Result<&'static [Pipeline]> {
    static FEATURES: Once<Vec<Pipeline>> = Once::new();
    Ok(FEATURES.get(|| load("features"))?)
}

/// The pipelines with geometry, tessellation, mesh and ray tracing stages.
pub(crate) fn stages() -> Result<&'static [Pipeline]> {
    static STAGES: Once<Vec<Pipeline>> = Once::new();
    Ok(STAGES.get(|| load("pipelines"))?)
}

/// The compute shaders that go through buffer addresses.
pub(crate) fn addresses() -> Result<&'static [Pipeline]> {
    static ADDRESSES: Once<Vec<Pipeline>> = Once::new();
    Ok(ADDRESSES.get(|| load("addresses"))?)
}

/// The pipelines that show the gaps between Vulkan and WebGPU.
pub(crate) fn webgpu() -> Result<&'static [Pipeline]> {
    static GAPS: Once<Vec<Pipeline>> = Once::new();
    Ok(GAPS.get(|| load("webgpu"))?)
}

/// The pipelines for what only GLSL has to do.
pub(crate) fn opengl() -> Result<&'static [Pipeline]> {
    static OPENGL: Once<Vec<Pipeline>> = Once::new();
    Ok(OPENGL.get(|| load("opengl"))?)
}

/// The pipelines with what only Vulkan has.
pub(crate) fn vulkan() -> Result<&'static [Pipeline]> {
    static VULKAN: Once<Vec<Pipeline>> = Once::new();
    Ok(VULKAN.get(|| load("vulkan"))?)
}

/// Every pipeline that HLSL can express.
pub(crate) fn translatable() -> Result<impl Iterator<Item = &'static Pipeline>> {
    let all = features()?.iter().chain(stages()?);
    Ok(all.filter(|pipeline| pipeline.sources.settings.refused.is_none()))
}

fn load(folder: &str) -> Result<Vec<Pipeline>> {
    let pipeline = |sources| Pipeline {
        sources,
        inputs: Once::new(),
        stock: Once::new(),
        reference: Once::new(),
    };
    Ok(catalog::load(folder)?.into_iter().map(pipeline).collect())
}

impl Pipeline {
    /// The stages that Orchil translates.
    pub(crate) fn inputs(&self, bench: &Bench) -> Result<&[Binary]> {
        Ok(self.inputs.get(|| self.sources.compile(bench))?)
    }

    /// The stock shaders that complete it.
    pub(crate) fn stock(&self, bench: &Bench) -> Result<&[Binary]> {
        Ok(self.stock.get(|| self.sources.compile_stock(bench))?)
    }

    pub(crate) fn reference(&self, bench: &Bench) -> Result<&Reference> {
        self.reference
            .get(|| self.run_original(bench).context("the original"))
    }

    fn run_original(&self, bench: &Bench) -> Result<Reference> {
        let stages = match self.sources.compile_reference(bench)? {
            Some(stages) => stages,
            None => self.inputs(bench)?.to_vec(),
        };
        let mut reference = Reference {
            scene: Scene::new(&stages, &self.sources.settings)?,
            outcome: Outcome::default(),
            stock: self.stock(bench)?.to_vec(),
        };
        reference.outcome = reference.run(bench, &stages, Api::Vulkan)?;
        reference.scene.ensure_effect(&reference.outcome)?;
        Ok(reference)
    }
}

impl Reference {
    fn run(&self, bench: &Bench, stages: &[Binary], api: Api) -> Result<Outcome> {
        let stages = [stages, &self.stock].concat();
        bench.tools.run_job(&self.scene.job(&stages, api)?)
    }

    /// Runs a compute shader's DXIL, and fails unless it does what the original does.
    pub(crate) fn check_dxil(&self, listing: &str) -> Result<()> {
        // Only the driver knows how much memory an image has.
        let filled = |(entry, after): (&Entry, &ByteBuf)| {
            let pattern = entry.resource.contents.iter().copied().cycle();
            ByteBuf::from(Vec::from_iter(pattern.take(after.len())))
        };
        let entries = self.scene.entries.iter().zip(&self.outcome.resources);
        let outcome = dxil::run(listing, &self.scene, entries.map(filled).collect())?;
        self.scene.compare(&self.outcome, &outcome)
    }

    /// Runs translated stages, and fails unless they do what the original does.
    pub(crate) fn check(&self, bench: &Bench, stages: &[Binary], api: Api) -> Result<()> {
        let outcome = self.run(bench, stages, api)?;
        self.scene.compare(&self.outcome, &outcome)
    }
}
