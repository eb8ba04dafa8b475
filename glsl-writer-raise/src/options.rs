//! What the caller chooses, and what it is told.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use orchil_core_ir::ValueId;
use orchil_core_transform::bindings::{self, Origin, Placement};
use orchil_core_transform::{SamplerPair, shader_io};

use crate::dialect::features::VARYING_LOCATIONS;
use crate::{Version, Warning};

/// How to write GLSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What only GLSL has.
    pub language: LanguageOptions,
    /// Where resources go.
    pub bindings: bindings::Options,
    /// What is added to, changed in or dropped from the inputs and outputs.
    pub io: shader_io::Options,
    /// Which local variables start as zero if they may be read unset.
    pub zeroing: orchil_core_transform::Zeroing,
    /// Names for blocks, or for the plain uniforms that stand for them. Others end in their stage.
    pub block_names: BTreeMap<Origin, String>,
}

/// The choices that only GLSL has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LanguageOptions {
    /// The version. A feature that it lacks, even with an extension, is an error.
    pub version: Version,
    /// Each uniform block becomes a plain uniform: an array of `vec4` that holds its bytes.
    pub plain_uniforms: bool,
    /// How varyings link. By default they link by location, if the version has locations.
    pub varyings: Option<Linkage>,
    /// Every draw starts at instance 0, so the instance index needs no base.
    pub zero_base_instance: bool,
    /// A fragment shader sees y grow from the top of the target down: in its position, its
    /// derivatives and its offsets within the pixel.
    pub flip_frag_coord: bool,
    /// The point coordinate's t runs the other way.
    pub flip_point_coord: bool,
    /// The tessellator winds the other way, as it does with Vulkan's default domain origin.
    pub flip_tess_winding: bool,
    /// Reads input attachment N from colour attachment N, and not from a texture.
    pub framebuffer_fetch: bool,
    /// The number of views that a vertex shader draws. One that reads the view index draws two,
    /// unless this says otherwise.
    pub views: Option<NonZeroU32>,
    /// The length of an array of resources that has none. Without this it is an error.
    pub unbounded_array_length: Option<u32>,
}

/// How the outputs of one stage find the inputs of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Linkage {
    /// Each location is a vector of four, which is named after it.
    Names,
    /// Each varying keeps its name and type, and states its location.
    Locations,
}

impl LanguageOptions {
    pub(crate) fn links_by_name(&self) -> bool {
        match self.varyings {
            Some(linkage) => linkage == Linkage::Names,
            None => !self.version.has(&VARYING_LOCATIONS),
        }
    }
}

/// What an engine needs to know to compile and bind the output.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The lowest version for the same API that the shader can be translated to.
    pub lowest_version: Version,
    /// The extensions that the output requires, in alphabetical order.
    pub extensions: Vec<&'static str>,
    /// The slot of each resource.
    pub resources: Vec<Placement>,
    /// Whether the output states those slots. If not, the host sets them by name.
    pub states_bindings: bool,
    /// The resources that are made of a separate image and sampler.
    pub pairs: Vec<SamplerPair>,
    /// The `float` uniform that takes the height of the target in pixels, if there is one.
    pub target_height: Option<ValueId>,
    /// How many clip distances the shader writes. The host must enable each.
    pub clip_distances: u32,
    /// What the user may not expect.
    pub warnings: Vec<Warning>,
}
