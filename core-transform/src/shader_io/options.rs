//! The options that mean the same for every backend.

use std::collections::BTreeSet;

use orchil_core_ir::named_enum;

use super::StageInterface;

/// The depths that a fragment shader may write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthRange {
    /// The least.
    pub min: f32,
    /// The greatest.
    pub max: f32,
}

named_enum! {
    /// The layer that an input attachment is read from, where it becomes a texture.
    #[non_exhaustive]
    pub enum AttachmentLayer {
        /// The texture has no layers.
        None = "none",
        /// That of the current view, as under multiview.
        View = "view",
        /// The one that is being rendered to.
        Layer = "layer",
    }
}

/// What the driver adds to, changes in or drops from an entry point's inputs and outputs.
/// An option that does not concern the stage has no effect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// A vertex shader that writes no point size outputs 1.0.
    pub point_size: bool,
    /// A fragment shader's sample mask is ANDed with this one. All ones changes nothing.
    pub fixed_sample_mask: u32,
    /// The depth that a fragment shader writes is clamped to this range.
    pub depth_clamp: Option<DepthRange>,
    /// A fragment shader declares a position input, even if it reads none.
    pub add_position_input: bool,
    /// Only these locations are passed on to the next stage. Builtins and colours all stay.
    pub kept_locations: Option<BTreeSet<u32>>,
    /// The last stage before the rasteriser negates the position's y.
    pub flip_y: bool,
    /// The last stage before the rasteriser maps clip-space depth from [-w, w] to [0, w].
    pub remap_depth: bool,
    /// The last stage before the rasteriser maps clip-space depth from [0, w] to [-w, w].
    pub expand_depth: bool,
    /// The layer that input attachments are read from. By default it is that of the view if this
    /// stage or a linked one reads the view index.
    pub attachment_layer: Option<AttachmentLayer>,
    /// Other stages of the pipeline. The entry point must fit its nearest neighbours among them.
    pub linked: Vec<StageInterface>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            point_size: false,
            fixed_sample_mask: u32::MAX,
            depth_clamp: None,
            add_position_input: false,
            kept_locations: None,
            flip_y: false,
            remap_depth: false,
            expand_depth: false,
            attachment_layer: None,
            linked: Vec::new(),
        }
    }
}
