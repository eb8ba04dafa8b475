//! The data that an original and its translations all run on.
//!
//! A scene is made from the original's resources. A translation declares other ones: HLSL splits
//! samplers from images, and reads push constants from a buffer. So each variable of each module gets
//! a descriptor of its own, and finds its memory by the set and binding that it came with.

mod addresses;
mod compare;
mod data;
mod reflect;

use anyhow::{Context, Result, ensure};
use orchil::Binding;
use serde_bytes::ByteBuf;
use spirv::Decoration;

pub(crate) use self::addresses::ADDRESS_TABLE;
use self::compare::Precision;
use crate::binary::{Binary, bytes_of};
use crate::catalog::Settings;
use crate::lavapipe::job::{
    Descriptor, Draw, Geometry, Job, Outcome, Relocations, Resource, ResourceKind, Shader,
    StoredAddress, SubgroupSize, Topology, Vertices, Work,
};
use crate::stage::Stage;

/// Where Orchil is asked to put the buffers that it adds to HLSL: the last registers of model 5.0.
pub(crate) const PUSH_CONSTANTS: Binding = Binding::new(30, 11);
pub(crate) const WORKGROUP_COUNT: Binding = Binding::new(30, 12);
pub(crate) const DRAW_PARAMETERS: Binding = Binding::new(30, 13);

/// A register that would overlap another moves up by this many spaces.
const SPACES_PER_MOVE: u32 = 100;

/// The buffer that is filled with any bits, not floats.
const BITS: Binding = Binding::new(0, 1);

/// The buffer whose floats may differ by rounding.
const NEAR: Binding = Binding::new(0, 3);

const PUSH_CONSTANT_BYTES: usize = 256;

/// Whose rules the vertex and instance indices and the buffer addresses follow.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Api {
    Vulkan,
    /// The indices count from zero, whatever the first vertex and instance.
    Direct3D,
}

/// One element of one binding.
pub(crate) struct Entry {
    pub(crate) slot: Binding,
    pub(crate) element: u32,
    pub(crate) resource: Resource,
}

pub(crate) struct Scene {
    pub(crate) entries: Vec<Entry>,
    pub(crate) subgroup_size: SubgroupSize,
    /// Where its buffers hold addresses.
    pub(crate) addresses: Vec<StoredAddress>,
    settings: Settings,
    pub(crate) work: Work,
}

impl Scene {
    /// Seeded resources for the stages of a pipeline.
    pub(crate) fn new(originals: &[Binary], settings: &Settings) -> Result<Self> {
        let work = work(originals, settings);
        let mut scene = Self {
            // Eight lanes leave room for clusters, but lavapipe then crashes on 16-bit fragment inputs.
            subgroup_size: match work {
                Work::Draw(_) => SubgroupSize::Four,
                _ => SubgroupSize::Eight,
            },
            entries: Vec::new(),
            addresses: Vec::new(),
            settings: settings.clone(),
            work,
        };
        let [x, y, z] = settings.workgroups;
        let bases = [settings.first_vertex, settings.first_instance, 0, 0];
        scene.set_buffer(PUSH_CONSTANTS, 0, data::floats(0));
        scene.set_buffer(WORKGROUP_COUNT, 0, bytes_of([x, y, z, 0]));
        scene.set_buffer(DRAW_PARAMETERS, 0, bytes_of(bases));
        if settings.options.contains_key("buffer-addresses") {
            scene.add_linked_list();
        }
        for original in originals {
            for variable in reflect::variables(original)? {
                for element in 0..variable.count {
                    if let Some(kind) = variable.resource {
                        scene.add(variable.slot, element, kind);
                    }
                }
            }
        }
        Ok(scene)
    }

    fn add(&mut self, slot: Binding, element: u32, kind: ResourceKind) {
        if self.find(slot, element).is_some() {
            return;
        }
        let seed = self.entries.len() as u64;
        let contents = ByteBuf::from(match kind {
            ResourceKind::Image { .. } => data::texels(seed),
            _ if slot == BITS => data::bits(seed),
            _ => data::floats(seed),
        });
        self.entries.push(Entry {
            slot,
            element,
            resource: Resource { kind, contents },
        });
    }

    /// Gives a buffer these contents instead of seeded ones.
    pub(crate) fn set_buffer(&mut self, slot: Binding, element: u32, contents: Vec<u8>) {
        self.entries
            .retain(|entry| entry.slot != slot || entry.element != element);
        self.entries.push(Entry {
            slot,
            element,
            resource: Resource {
                kind: ResourceKind::Buffer,
                contents: contents.into(),
            },
        });
    }

    pub(crate) fn workgroups(&self) -> [u32; 3] {
        self.settings.workgroups
    }

    /// The index of an entry.
    pub(crate) fn find(&self, slot: Binding, element: u32) -> Option<usize> {
        (self.entries.iter()).position(|entry| entry.slot == slot && entry.element == element)
    }

    fn push_constants(&self) -> &[u8] {
        let index = self.find(PUSH_CONSTANTS, 0).expect("every scene has them");
        let contents = &self.entries[index].resource.contents;
        &contents[..contents.len().min(PUSH_CONSTANT_BYTES)]
    }

    /// A job that runs these stages on the scene.
    pub(crate) fn job(&self, stages: &[Binary], api: Api) -> Result<Job> {
        let mut job = Job {
            shaders: Vec::new(),
            resources: self
                .entries
                .iter()
                .map(|entry| entry.resource.clone())
                .collect(),
            descriptors: Vec::new(),
            push_constants: ByteBuf::from(self.push_constants()),
            relocations: match api {
                Api::Vulkan => self.relocations(),
                Api::Direct3D => Relocations::default(),
            },
            work: self.work.clone(),
            subgroup_size: self.subgroup_size,
        };
        for stage in stages {
            let mut rebound = stage.clone();
            for variable in reflect::variables(stage)? {
                let binding = u32::try_from(job.descriptors.len())?;
                rebound.decorate(variable.id, Decoration::DescriptorSet, 0);
                rebound.decorate(variable.id, Decoration::Binding, binding);
                job.descriptors.push(self.descriptor(&variable)?);
            }
            job.shaders.push(Shader {
                stage: stage.stage,
                entry_point: stage.entry_point.clone(),
                code: rebound.bytes().into(),
            });
        }
        if api == Api::Direct3D
            && let Work::Draw(draw) = &mut job.work
            && let Geometry::Vertices(vertices) = &mut draw.geometry
        {
            let skipped = vertices.first_vertex * Vertices::STRIDE;
            vertices.attributes.drain(..skipped as usize);
            vertices.first_vertex = 0;
            vertices.first_instance = 0;
        }
        Ok(job)
    }

    /// Undoes a move to another space, or the loss of spaces in shader model 5.0.
    fn original_slot(&self, Binding { set, binding }: Binding) -> Binding {
        let slot = Binding::new(set % SPACES_PER_MOVE, binding);
        if set != 0 || self.find(slot, 0).is_some() {
            return slot;
        }
        let mut slots = self.entries.iter().map(|entry| entry.slot);
        slots.find(|other| other.binding == binding).unwrap_or(slot)
    }

    /// The entry that a translation finds at a slot.
    pub(crate) fn index_of(&self, slot: Binding, element: u32) -> Result<usize> {
        let slot = self.original_slot(slot);
        let found = self.find(slot, element);
        found.with_context(|| format!("the original has no element {element} at {slot}"))
    }

    fn descriptor(&self, variable: &reflect::Variable) -> Result<Descriptor> {
        let slot = self.original_slot(variable.slot);
        let resource = |element| self.index_of(variable.slot, element);
        Ok(Descriptor {
            kind: variable.descriptor,
            elements: (0..variable.count)
                .map(|element| variable.resource.map(|_| resource(element)).transpose())
                .collect::<Result<_>>()?,
            compares: self.settings.comparison_samplers.contains(&slot.binding),
        })
    }

    /// Fails if a run drew nothing or, where it does not draw, wrote nothing: any translation would
    /// agree with it.
    pub(crate) fn ensure_effect(&self, outcome: &Outcome) -> Result<()> {
        if let Some(target) = outcome.targets.first() {
            ensure!(target.iter().any(|&byte| byte != 0), "the image is blank");
            return Ok(());
        }
        let changed = |(entry, after): (&Entry, &ByteBuf)| {
            let before = &entry.resource.contents;
            after
                .chunks(before.len())
                .any(|part| !before.starts_with(part))
        };
        let mut pairs = self.entries.iter().zip(&outcome.resources);
        ensure!(pairs.any(changed), "it writes nothing");
        Ok(())
    }

    /// Fails with the first place where two runs disagree. Padding counts too.
    pub(crate) fn compare(&self, expected: &Outcome, actual: &Outcome) -> Result<()> {
        let near = Precision::Within(self.settings.tolerance);
        for (index, entry) in self.entries.iter().enumerate() {
            let precision = if entry.slot == NEAR {
                near
            } else {
                Precision::Exact
            };
            precision
                .compare(&expected.resources[index], &actual.resources[index])
                .with_context(|| format!("{} element {}", entry.slot, entry.element))?;
        }
        for (index, target) in expected.targets.iter().enumerate() {
            near.compare(target, &actual.targets[index])
                .with_context(|| format!("target {index}"))?;
        }
        near.compare(&expected.depth_stencil, &actual.depth_stencil)
            .context("depth and stencil")
    }
}

fn work(stages: &[Binary], settings: &Settings) -> Work {
    let has = |stage| stages.iter().any(|binary| binary.stage == stage);
    let workgroups = settings.workgroups;
    if has(Stage::Compute) {
        return Work::Dispatch { workgroups };
    }
    if has(Stage::RayGeneration) {
        return Work::TraceRays;
    }
    let vertices = || Vertices {
        topology: if has(Stage::TessellationControl) {
            Topology::Patches
        } else {
            settings.topology
        },
        count: settings.vertices,
        instances: settings.instances,
        first_vertex: settings.first_vertex,
        first_instance: settings.first_instance,
        attributes: data::floats(1).into(),
    };
    Work::Draw(Draw {
        geometry: if has(Stage::Mesh) {
            Geometry::Meshes { workgroups }
        } else {
            Geometry::Vertices(vertices())
        },
        targets: settings.targets,
        samples: settings.samples,
        layers: settings.layers,
        multiview: settings.multiview,
        dual_source: settings.dual_source,
    })
}
