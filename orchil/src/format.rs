//! The output languages.

use std::path::Path;

use orchil_core_ir::named_enum;

named_enum! {
    /// An output language.
    #[non_exhaustive]
    #[derive(Default)]
    #[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "json", serde(rename_all = "snake_case"))]
    pub enum Format {
        /// HLSL, for Direct3D.
        #[default]
        Hlsl = "hlsl",
        /// The Metal Shading Language.
        Msl = "msl",
        /// A SPIR-V binary, for Vulkan.
        Spirv = "spirv",
        /// The text of Orchil's core IR, which Orchil also reads.
        Ir = "ir",
    }
}

impl Format {
    /// The usual file extension, without a dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Hlsl => "hlsl",
            Self::Msl => "metal",
            Self::Spirv => "spv",
            Self::Ir => "ir",
        }
    }

    /// The format that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let mut all = Self::ALL.iter().copied();
        all.find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }
}
