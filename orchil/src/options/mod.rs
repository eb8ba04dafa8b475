//! Everything that a caller can choose, as typed fields and as named settings.

#[cfg(feature = "toml")]
mod from_toml;
mod settings;
mod values;

#[cfg(feature = "toml")]
pub use from_toml::TomlError;
pub use settings::{SETTINGS, Setting, SettingError, SettingKind};

use crate::{
    BindingOptions, ConstantValue, Format, HlslStageOptions, IoOptions, MslPlatform, MslVersion,
    Shader, ShaderModel, SpirvVersion, Stage,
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
    /// The other stages of the pipeline. The entry point must fit its neighbours among them, and
    /// its signature then links with theirs. Entry points of its own stage are passed over.
    pub link: Vec<Shader>,
    /// Where resources go.
    pub bindings: BindingOptions,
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
}

/// The options of [`Format::Hlsl`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HlslOptions {
    /// The shader model that the output is compiled for.
    pub shader_model: ShaderModel,
    /// Binds read-only storage buffers as UAVs (`u`), like those that are written.
    pub storage_buffers_as_uav: bool,
    /// Binds read-only storage images as SRVs (`t`).
    pub read_only_images_as_srv: bool,
    /// Vertex semantics, base indices and tessellation modes.
    pub stage: HlslStageOptions,
}

/// The options of [`Format::Msl`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MslOptions {
    /// The language version. A feature that it lacks is an error.
    pub version: MslVersion,
    /// The operating system.
    pub platform: MslPlatform,
    /// Reads input attachment N from colour attachment N, and not from a texture.
    pub framebuffer_fetch: bool,
    /// How many slots an array of resources without a length takes. Without this it is an error.
    pub unbounded_array_length: Option<u32>,
}

/// The options of [`Format::Spirv`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SpirvOptions {
    /// The version to write. Without one, the lowest that has all that the shader uses.
    pub version: Option<SpirvVersion>,
    /// Inputs and outputs of 16 bits get 32, for devices without `storageInputOutput16`.
    pub widen_16_bit_io: bool,
}
