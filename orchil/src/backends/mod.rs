//! The backends that come with Orchil.
//!
//! A writer's crate implements [`Backend`] itself. The files here do so for the formats whose
//! options and reflection are types of this crate.

mod hlsl;
mod ir;
mod msl;
mod set;
mod spirv;

use std::path::Path;

use orchil_core_backend::Backend;

pub use hlsl::HlslOptions;
pub use msl::MslOptions;
pub(crate) use set::{Backends, DynBackend};
pub use spirv::SpirvOptions;

use crate::options::{SHARED_SETTINGS, Setting, SettingList};

/// Declares [`Format`] and [`SETTINGS`] from the list of built-in backends.
macro_rules! built_in {
    ($($(#[$meta:meta])* $format:ident => $backend:ty,)*) => {
        /// An output language.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "json", serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$meta])* $format,)*
            /// That of a backend from outside: see [`Options::use_backend`](crate::Options).
            Other = 127,
        }

        impl Format {
            /// Every built-in format.
            pub const ALL: &'static [Self] = &[$(Self::$format),*];

            /// The spelling in text.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$format => <$backend>::NAME,)*
                    Self::Other => "other",
                }
            }

            const fn extensions(self) -> &'static [&'static str] {
                match self {
                    $(Self::$format => <$backend>::EXTENSIONS,)*
                    Self::Other => &[],
                }
            }

            fn new_backend(self) -> Option<Box<dyn DynBackend>> {
                match self {
                    $(Self::$format => Some(Box::<$backend>::default()),)*
                    Self::Other => None,
                }
            }
        }

        /// Every setting of the built-in formats, in the order of the command's help.
        pub const SETTINGS: &[Setting] = {
            const ROOM: usize = SHARED_SETTINGS.len() $(+ <$backend>::SETTINGS.len())*;
            const LIST: &SettingList<ROOM> =
                &SettingList::new().with(SHARED_SETTINGS)$(.with(<$backend>::SETTINGS))*;
            LIST.as_slice()
        };
    };
}

// Add new formats at the end, since a program may rely on the order.
built_in! {
    /// HLSL, for Direct3D.
    #[default]
    Hlsl => HlslOptions,
    /// The Metal Shading Language.
    Msl => MslOptions,
    /// A SPIR-V binary, for Vulkan.
    Spirv => SpirvOptions,
    /// The text of Orchil's core IR, which Orchil also reads.
    Ir => ir::IrText,
    /// GLSL, for OpenGL, OpenGL ES and WebGL 2.
    Glsl => crate::GlslOptions,
    /// WGSL, for WebGPU.
    Wgsl => crate::WgslOptions,
}

impl Format {
    /// The built-in format with this spelling.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|one| one.name() == name)
    }

    /// The usual file extension, without a dot.
    pub const fn extension(self) -> &'static str {
        match self.extensions() {
            [usual, ..] => usual,
            [] => "out",
        }
    }

    /// The built-in format that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        let mut all = Self::ALL.iter().copied();
        all.find(|format| has_extension(path, format.extensions()))
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|one| own.eq_ignore_ascii_case(one))
}
