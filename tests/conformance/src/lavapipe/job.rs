//! One run on the driver, as plain data that can be sent to another process.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::stage::Stage;

/// The width and height of every image and target.
pub(crate) const IMAGE_SIDE: u32 = 32;

/// A pipeline, what it is bound to, and one command.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) shaders: Vec<Shader>,
    pub(crate) resources: Vec<Resource>,
    /// The bindings of set 0, numbered from 0. No other set is used.
    pub(crate) descriptors: Vec<Descriptor>,
    pub(crate) push_constants: ByteBuf,
    pub(crate) relocations: Relocations,
    pub(crate) work: Work,
    pub(crate) subgroup_size: SubgroupSize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum SubgroupSize {
    Four = 4,
    Eight = 8,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Shader {
    pub(crate) stage: Stage,
    pub(crate) entry_point: String,
    pub(crate) code: ByteBuf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Resource {
    pub(crate) kind: ResourceKind,
    /// All of a buffer, or a pattern that is repeated to fill an image.
    pub(crate) contents: ByteBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ResourceKind {
    Buffer,
    TexelBuffer(Format),
    Image { shape: Shape, format: Format },
}

/// A format of 32-bit channels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Format {
    pub(crate) scalar: Scalar,
    pub(crate) channels: Channels,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Scalar {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Channels {
    One,
    Two,
    Four,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub(crate) dimension: Dimension,
    pub(crate) arrayed: bool,
    pub(crate) multisampled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Dimension {
    One,
    Two,
    Three,
    Cube,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Descriptor {
    pub(crate) kind: DescriptorKind,
    /// For each element, its index in [`Job::resources`], or none for what has no memory of its own.
    pub(crate) elements: Vec<Option<usize>>,
    /// Whether its sampler, if it has one, compares depths.
    pub(crate) compares: bool,
}

/// A descriptor type. An image is viewed in the shape that the shader declares.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum DescriptorKind {
    UniformBuffer,
    StorageBuffer,
    UniformTexelBuffer,
    StorageTexelBuffer,
    Sampler,
    SampledImage(Shape),
    CombinedImageSampler(Shape),
    StorageImage(Shape),
    InputAttachment(Shape),
    AccelerationStructure,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Work {
    Dispatch { workgroups: [u32; 3] },
    Draw(Draw),
    TraceRays,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Draw {
    pub(crate) geometry: Geometry,
    pub(crate) targets: usize,
    pub(crate) samples: u32,
    pub(crate) layers: u32,
    /// Whether each layer is a view.
    pub(crate) multiview: bool,
    /// Whether the first target is multiplied by the second blend source.
    pub(crate) dual_source: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Geometry {
    Vertices(Vertices),
    Meshes { workgroups: [u32; 3] },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Vertices {
    pub(crate) topology: Topology,
    pub(crate) count: u32,
    pub(crate) instances: u32,
    pub(crate) first_vertex: u32,
    pub(crate) first_instance: u32,
    /// For each vertex, [`Vertices::ATTRIBUTES`] vectors of four floats.
    pub(crate) attributes: ByteBuf,
}

impl Vertices {
    pub(crate) const ATTRIBUTES: u32 = 8;
    pub(crate) const STRIDE: u32 = Self::ATTRIBUTES * 16;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topology {
    Points,
    Lines,
    Triangles,
    TrianglesWithAdjacency,
    /// Of three control points.
    Patches,
}

/// The memory that a job leaves behind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// In the order of [`Job::resources`].
    pub(crate) resources: Vec<ByteBuf>,
    /// The colour targets, which start as zero.
    pub(crate) targets: Vec<ByteBuf>,
    /// A word of depth and a word of stencil for each sample; empty unless the job draws.
    pub(crate) depth_stencil: ByteBuf,
}

/// The addresses in a job's buffers. In the job and in its outcome, each is an index into `table`
/// in its high word and an offset in its low word, or zero for null.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Relocations {
    /// Indices into [`Job::resources`].
    pub(crate) table: Vec<usize>,
    pub(crate) stored: Vec<StoredAddress>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StoredAddress {
    /// The index of its buffer in [`Job::resources`].
    pub(crate) resource: usize,
    pub(crate) offset: usize,
}
