//! What the caller chooses, and what it is told.

use orchil_core_transform::bindings::{self, Placement};
use orchil_core_transform::{Zeroing, shader_io};

use crate::{RootSignature, ShaderModel, StageOptions, Warning};

/// How to write HLSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The shader model that the output is compiled for.
    pub shader_model: ShaderModel,
    /// The entry point's name in the output, if it is not to keep its own.
    pub entry_name: Option<String>,
    /// Where resources go.
    pub bindings: bindings::Options,
    /// What is added to, changed in or dropped from the inputs and outputs.
    pub io: shader_io::Options,
    /// Vertex semantics, base indices and tessellation modes.
    pub stage: StageOptions,
    /// Binds read-only storage buffers as UAVs (`u`), like those that are written.
    pub storage_buffers_as_uav: bool,
    /// Binds read-only storage images as SRVs (`t`).
    pub read_only_images_as_srv: bool,
    /// Declares the storage buffers that are marked as structured with their element type.
    pub structured_buffers: bool,
    /// A root signature for the entry point to carry. Ray tracing shaders cannot carry one.
    pub root_signature: Option<RootSignature>,
    /// What becomes of buffer device addresses.
    pub buffer_addresses: BufferAddresses,
    /// Which local variables start as zero if they may be read unset.
    pub zeroing: Zeroing,
}

/// What becomes of buffer device addresses, which Direct3D lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferAddresses {
    /// A shader that uses them is refused.
    #[default]
    Refuse,
    /// An address's high word indexes an unbounded array of raw buffers, and its low word is a byte
    /// offset. The host must make its addresses in that form.
    Table,
}

/// What an engine needs to know to compile and bind the output.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The lowest shader model that has every feature that the shader uses.
    pub lowest_shader_model: ShaderModel,
    /// Whether DXC needs `-enable-16bit-types`.
    pub uses_16_bit_types: bool,
    /// Whether FXC needs `/enable_unbounded_descriptor_tables`.
    pub uses_unbounded_arrays: bool,
    /// Why FXC is likely to reject the output.
    pub warnings: Vec<Warning>,
    /// The flags that the compiler needs to meet the shader's float controls.
    pub float_flags: Vec<&'static str>,
    /// The register and space of each resource.
    pub resources: Vec<Placement>,
}
