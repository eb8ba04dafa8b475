//! What an engine needs to know to compile, link and bind a translated shader.
//!
//! A [`Reflection`] describes a translation, and an [`Inspection`] a shader as it is.
//!
//! These types are also the JSON format: each field is a key, in which `None` is `null`. Within one
//! [`VERSION`], keys and values of enums may be added, and none is removed or changes its meaning.

mod argument_buffers;
mod constants;
mod declared;
mod draft;
mod execution;
mod inspection;
#[cfg(feature = "json")]
pub(crate) mod json;
mod names;
mod resources;
mod structs;
mod varyings;

pub use argument_buffers::{Argument, ArgumentBuffer};
pub(crate) use draft::Draft;
pub use execution::{Memory, Modes};
pub use inspection::{InspectedEntryPoint, Inspection};
pub use orchil_core_backend::{Detail, Details};
pub use resources::{
    Access, ImageDimension, ImageShape, Resource, ResourceKind, Slot, SlotKind, Source,
};
pub use structs::{ArrayDimension, MatrixLayout, Member, Struct};
pub use varyings::Varying;

use crate::{EntryPoint, Format, MslVersion, ShaderModel};

/// The version of the JSON format.
pub const VERSION: u32 = 1;

/// Declares types that are part of the JSON format.
macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "json", serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        $item
    )*};
}
use records;

records! {
    /// The description of one translated entry point.
    pub struct Reflection {
        /// The [`VERSION`] of this description.
        pub version: u32,
        /// The language of the output.
        pub format: Format,
        /// The name of the backend, which tells the formats from outside apart.
        #[cfg_attr(feature = "json", serde(default))]
        pub backend: String,
        /// The entry point that was translated.
        pub entry_point: EntryPoint,
        /// Its name in the output.
        pub output_name: String,
        /// Every entry point of the input.
        pub entry_points: Vec<EntryPoint>,
        /// The invocations along x, y and z, with specialization constants at their values.
        pub workgroup_size: Option<[u32; 3]>,
        /// For each axis, the id of the specialization constant that is its size.
        #[cfg_attr(feature = "json", serde(default))]
        pub workgroup_size_ids: [Option<u32>; 3],
        /// The execution modes.
        #[cfg_attr(feature = "json", serde(default))]
        pub modes: Modes,
        /// The sizes of workgroup memory and of payloads.
        #[cfg_attr(feature = "json", serde(default))]
        pub memory: Memory,
        /// The stage's inputs.
        pub inputs: Vec<Varying>,
        /// The stage's outputs.
        pub outputs: Vec<Varying>,
        /// The resources that the entry point uses, and the buffers that translation has added.
        pub resources: Vec<Resource>,
        /// The layouts that buffers and members refer to by position. Each follows those it holds.
        pub structs: Vec<Struct>,
        /// The specialization constants of the input.
        pub constants: Vec<Constant>,
        /// The module-scope names that had to change, such as keywords of the target.
        pub renamed: Vec<Renaming>,
        /// How to compile the output, if it is HLSL.
        pub hlsl: Option<Hlsl>,
        /// How to compile the output, if it is MSL.
        pub msl: Option<Msl>,
        /// What another format has to say. Its page in the manual lists the keys.
        #[cfg_attr(feature = "json", serde(default))]
        pub details: Details,
    }

    /// A specialization constant.
    pub struct Constant {
        /// Its id.
        pub id: Option<u32>,
        /// Its name.
        pub name: Option<String>,
        /// Its type, such as `u32`.
        #[cfg_attr(feature = "json", serde(rename = "type"))]
        pub ty: String,
        /// Its default, in the form that the `constant` setting takes.
        pub default: String,
        /// The value that is built into the output, or `None` if the pipeline can still set it.
        pub value: Option<String>,
        /// Whether a workgroup size is this constant, or is computed from it.
        #[cfg_attr(feature = "json", serde(default))]
        pub sizes_workgroup: bool,
    }

    /// A name that is spelt otherwise in the output.
    pub struct Renaming {
        /// What it names.
        pub kind: NameKind,
        /// The name as it would have been. That of a member is `Struct.member`.
        pub from: String,
        /// The name in the output.
        pub to: String,
    }

    /// What a name stands for.
    #[derive(Copy)]
    pub enum NameKind {
        /// A function or entry point.
        Function,
        /// A resource, a member of a `cbuffer`, or any other module-scope value.
        Global,
        /// A struct.
        Struct,
        /// A member of a struct.
        Member,
    }

    /// How to compile HLSL output.
    pub struct Hlsl {
        /// The lowest shader model that has every feature that the shader uses. To compile for it,
        /// translate for it.
        #[cfg_attr(feature = "json", serde(with = "json::version"))]
        pub lowest_shader_model: ShaderModel,
        /// The profile for the shader model that was asked for, such as `ps_6_8`.
        pub profile: String,
        /// The arguments that DXC needs besides the file's name.
        pub dxc_flags: Vec<String>,
        /// The pipeline's root signature in HLSL's language for them, if it was asked for.
        pub root_signature: Option<String>,
        /// The arguments that FXC needs, if the shader model is one of the two that it compiles.
        #[cfg_attr(feature = "json", serde(default))]
        pub fxc_flags: Option<Vec<String>>,
    }

    /// How to compile MSL output.
    pub struct Msl {
        /// The lowest language version that the output compiles with.
        #[cfg_attr(feature = "json", serde(with = "json::version"))]
        pub lowest_version: MslVersion,
        /// The descriptor sets that are argument buffers.
        #[cfg_attr(feature = "json", serde(default))]
        pub argument_buffers: Vec<ArgumentBuffer>,
    }
}
