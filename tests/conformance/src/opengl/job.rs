//! One program on an OpenGL driver or in a browser, as plain data that can be sent there.

use serde::{Deserialize, Serialize};

use crate::lavapipe::job::{Resource, Work};
use crate::stage::Stage;

/// The two APIs that take GLSL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Api {
    Desktop,
    Es,
}

/// Shaders to compile and, unless there is only one that draws, to link.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) shaders: Vec<Shader>,
    pub(crate) run: Option<Run>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Shader {
    pub(crate) stage: Stage,
    pub(crate) source: String,
}

/// What a linked program is bound to, and one command.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    /// An image's contents are its whole memory, laid out as lavapipe has it.
    pub(crate) resources: Vec<Resource>,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) work: Work,
    /// The colour targets that the fragment shader has an output for.
    pub(crate) written_targets: Vec<u32>,
    /// How many clip distances to enable.
    pub(crate) clip_distances: u32,
    /// Whether clip-space depth starts at zero, as in Vulkan, and not at `-w`.
    pub(crate) depth_from_zero: bool,
    /// Whether the picture is drawn with its top row last, as a window has it.
    pub(crate) for_window: bool,
    /// The uniform that takes the height of the target.
    pub(crate) target_height: Option<String>,
}

/// One slot, and what goes there.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Binding {
    pub(crate) usage: Usage,
    pub(crate) slot: u32,
    /// The name by which to set the slot, unless the shader states it.
    pub(crate) name: Option<String>,
    /// Its index in [`Run::resources`].
    pub(crate) resource: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Usage {
    UniformBlock,
    StorageBlock,
    /// A plain uniform of this many `vec4`s. It takes no slot.
    Rows(u32),
    Texture(Sampler),
    Image,
}

/// How a trilinear sampler differs from the plain one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sampler {
    pub(crate) compares: bool,
    /// Whether its first axis mirrors as it repeats.
    pub(crate) mirrors: bool,
}
