//! What the user chooses, and what the host must know about the output.

use orchil_core_ir::Name;
use orchil_core_transform::bindings::{self, Placement};
use orchil_core_transform::shader_io;

use crate::{ArgumentBuffer, ArgumentBufferOptions, Target, Version, Warning, Workaround};

/// How a module becomes MSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The language version and the platform. A feature that they lack is an error.
    pub target: Target,
    /// The entry point's name in the output, if not its own.
    pub entry_name: Option<String>,
    /// Which slots resources take.
    pub bindings: bindings::Options,
    /// Changes to the inputs and outputs.
    pub io: shader_io::Options,
    /// Reads input attachment N from colour attachment N, and not from a texture.
    pub framebuffer_fetch: bool,
    /// How many slots an array of resources without a length takes. Without this, its set
    /// becomes an argument buffer.
    pub unbounded_array_length: Option<u32>,
    /// The driver faults to work around, besides those that always are.
    pub workarounds: Vec<Workaround>,
    /// Which local variables start as zero if they may be read unset.
    pub zeroing: orchil_core_transform::Zeroing,
    /// Which descriptor sets are argument buffers.
    pub argument_buffers: ArgumentBufferOptions,
}

impl Options {
    pub(crate) fn works_around(&self, fault: Workaround) -> bool {
        self.workarounds.contains(&fault)
    }
}

/// What the host needs to compile and bind the output.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The name of the Metal function. It is never `main`, which Metal reserves.
    pub entry_name: Name,
    /// Each resource that the shader uses, with its slot.
    pub resources: Vec<Placement>,
    /// The argument buffers, in the order of their sets.
    pub argument_buffers: Vec<ArgumentBuffer>,
    /// The ids of the specialization constants that are function constants of the same index.
    /// The others are unused, or size an array or the workgroup and so have been fixed.
    pub function_constants: Vec<u32>,
    /// The `threadsPerThreadgroup` with which a kernel, object or mesh function must be dispatched.
    pub threadgroup_size: Option<[u32; 3]>,
    /// The bytes of threadgroup memory that it declares.
    pub threadgroup_memory: u64,
    /// The bytes of the payload of an object or mesh function.
    pub payload_memory: u64,
    /// What the host may not expect.
    pub warnings: Vec<Warning>,
    /// The lowest version that the output compiles with.
    pub lowest_version: Version,
}
