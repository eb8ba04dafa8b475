//! Everything that a caller can choose, as typed fields and as named settings.

#[cfg(feature = "toml")]
mod from_toml;
mod per_stage;
mod settings;
mod shared;

#[cfg(feature = "toml")]
pub use from_toml::TomlError;
pub(crate) use settings::SettingList;
pub use settings::{Setting, SettingError, SettingKind};
pub(crate) use shared::SHARED_SETTINGS;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use orchil_core_transform::bindings::Declaration;

use self::per_stage::StageSetting;
use crate::backends::Backends;
use crate::{
    BindingOptions, ConstantValue, Format, HlslOptions, IoOptions, MslOptions, Rename, Shader,
    SpirvOptions, Stage,
};

/// How to translate a shader. An option that does not concern the format or the stage has no
/// effect, so one value can serve a whole build.
///
/// Start from [`Options::default`], and assign fields or call [`Options::set`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The language of the output.
    pub format: Format,
    /// Picks the entry point by name. Neither this nor `stage` is needed if there is only one.
    pub entry: Option<String>,
    /// Picks the entry point by stage.
    pub stage: Option<Stage>,
    /// The entry point's name in the output, if it is not to keep its own.
    pub entry_name: Option<String>,
    /// Values for specialization constants. Of two for one constant, the later counts.
    pub constants: Vec<ConstantValue>,
    /// Carries the input's source lines into the output: as `#line` in text, as `OpLine` in SPIR-V.
    pub line_directives: bool,
    /// Leaves a local variable of more than 32 scalars undefined until it is written, as SPIR-V
    /// does. Otherwise text output zeroes every variable that may be read unset.
    pub skip_large_zeroing: bool,
    /// The other stages of the pipeline. The entry point must fit its neighbours among them, and
    /// its signature then links with theirs. Entry points of its own stage are passed over.
    pub link: Vec<Shader>,
    /// The files of each pipeline, by the ends of their paths. The command and batches link them.
    pub pipelines: Vec<Vec<PathBuf>>,
    /// Where resources go.
    pub bindings: BindingOptions,
    /// Declared resources take their slots even if nothing uses them.
    pub declared_slots: bool,
    /// Each resource gets the same slot in all linked stages, and no two get the same.
    pub share_slots: bool,
    /// Storage buffers and images that the shader never writes count as read-only.
    pub infer_read_only: bool,
    /// The same, only in these descriptor sets.
    pub read_only_sets: BTreeSet<u32>,
    /// Storage buffers and images in these sets count as writable, whatever the shader declares.
    pub writable_sets: BTreeSet<u32>,
    /// Draws each view of multiview as an instance, into the layer of that view.
    pub layered_multiview: bool,
    /// New names for resources. Of two for one resource, the later counts.
    pub renames: Vec<Rename>,
    /// New names for the blocks of buffers, in a format whose host looks blocks up by name.
    pub block_renames: Vec<Rename>,
    /// Changes to inputs and outputs.
    pub io: IoOptions,
    /// What only HLSL has.
    pub hlsl: HlslOptions,
    /// What only MSL has.
    pub msl: MslOptions,
    /// What only SPIR-V has.
    pub spirv: SpirvOptions,
    /// Whether to fill [`Output::reflection`](crate::Output::reflection).
    pub reflect: bool,
    /// What only the other formats have: see [`Options::use_backend`].
    pub(crate) backends: Backends,
    /// What is declared in `link` and in all pipelines that share stages with this one, if a batch
    /// or the command has gathered that. Added buffers avoid it.
    pub(crate) declared_in_group: Arc<[Declaration]>,
    /// See [`Options::set_for_stage`].
    stage_settings: Vec<StageSetting>,
}
