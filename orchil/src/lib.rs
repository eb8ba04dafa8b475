//! A shader compiler from SPIR-V to other shading languages, in one call.
//!
//! ```
//! use orchil::{Options, ShaderModel};
//!
//! // Usually the bytes of a `.spv` file. Orchil also reads the text of its own IR.
//! let shader = b"version 1
//!     %main = @fragment func(%shade:f32 [@location(0)]):f32 [@location(0)] {
//!       $B1: {
//!         ret %shade
//!       }
//!     }";
//!
//! let mut options = Options::default();
//! options.hlsl.shader_model = ShaderModel::V6_2;
//! let output = orchil::compile(shader, &options)?;
//!
//! assert!(output.text().is_some_and(|hlsl| hlsl.contains("SV_Target0")));
//! # Ok::<(), orchil::Error>(())
//! ```
//!
//! [`Options`] holds every choice. A [`Shader`] is read once, to [inspect](Shader::inspect) it or to link it
//! with other stages. [`reflection`] says what to bind where. A [`Workspace`] translates many shaders
//! faster, and its errors say where in the shader they are.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The `orchil` command, `Command` for commands of your own, and all features below |
//! | `batch` | The `batch` module, which translates files and folders on several threads; and `json` |
//! | `json` | Reflection as JSON |
//! | `toml` | Options from the text of an options file |

mod backends;
#[cfg(feature = "batch")]
pub mod batch;
#[cfg(feature = "cli")]
mod command;
mod diagnostic;
mod entry_point;
mod error;
mod error_kind;
#[cfg(feature = "batch")]
mod files;
mod link;
mod options;
mod pipeline;
pub mod reflection;
mod rename;
mod shader;
mod stage;
mod warning;
mod workspace;

pub use backends::{Format, HlslOptions, MslOptions, SETTINGS, SpirvOptions};
#[cfg(feature = "cli")]
pub use command::Command;
pub use diagnostic::Diagnostic;
pub use entry_point::EntryPoint;
pub use error::Error;
pub use error_kind::ErrorKind;
#[cfg(feature = "toml")]
pub use options::TomlError;
pub use options::{Options, Setting, SettingError, SettingKind};
pub use pipeline::Output;
pub use rename::{Rename, ResourceSelector};
pub use shader::{Lowering, Shader};
pub use stage::short_stage_name;
pub use warning::Warning;
pub use workspace::Workspace;

pub use orchil_core_backend::{self as backend, Backend};

// The types of the lower crates that options, errors and runners hold.
pub use orchil_core_ir::{
    Binding, DepthMode, DerivativeGroup, Interlock, ParseError as IrTextError,
    ParseErrorKind as IrTextErrorKind, Place, Primitive, SourceLine, Spacing, Stage, Winding,
};
pub use orchil_core_transform::bindings::{
    BindingError, ClassSpace as BindingSpace, Kind as BindingKind, Mapping as BindingMapping,
    Options as BindingOptions, Scheme as BindingScheme, Shift as BindingShift, SlotClass,
};
pub use orchil_core_transform::shader_io::{AttachmentLayer, DepthRange, Options as IoOptions};
pub use orchil_core_transform::specialize::{
    Literal as ConstantLiteral, Selector as ConstantSelector, Setting as ConstantValue,
};
pub use orchil_core_transform::{Error as TransformError, Event, Runner, Validation};
pub use orchil_glsl_writer_raise::{
    LanguageOptions as GlslOptions, Linkage as GlslLinkage, Version as GlslVersion,
};
pub use orchil_hlsl_writer_raise::{
    BufferAddresses, Error as HlslError, ShaderModel, StageOptions as HlslStageOptions,
};
pub use orchil_msl_writer_raise::{
    ArgumentBufferOptions as MslArgumentBuffers, ArgumentSet as MslArgumentSet,
    ArgumentTier as MslArgumentTier, Platform as MslPlatform, Version as MslVersion,
    Workaround as MslWorkaround,
};
pub use orchil_spirv_reader_lower::{
    Error as ReadError, ErrorKind as ReadErrorKind, Foreign as ForeignInput, Limit as ReadLimit,
    Location as ReadLocation,
};
pub use orchil_spirv_writer_raise::{Error as SpirvError, Version as SpirvVersion};
pub use orchil_wgsl_writer_raise::{StorageFormat as WgslStorageFormat, WgslOptions};

/// Translates one entry point of a SPIR-V binary, or of Orchil's IR text.
pub fn compile(bytes: &[u8], options: &Options) -> Result<Output, Error> {
    (Workspace::new().compile(bytes, options)).map_err(Diagnostic::into_error)
}
