//! The formats of storage textures.

use orchil_core_backend::values::{Parsed, choice};
use orchil_core_ir::{Image, ImageUsage, Scalar, TexelFormat as F};

/// Which devices have a format.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tier {
    Core,
    /// Those with `texture-formats-tier1`.
    One,
}

/// Which devices let one shader both read and write a format.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ReadWrite {
    Always,
    /// Those with `texture-formats-tier2`.
    TierTwo,
    Never,
}

struct Row(F, &'static str, Tier, ReadWrite);

#[rustfmt::skip]
const FORMATS: &[Row] = {
    use ReadWrite::{Always, Never, TierTwo};
    use Tier::{Core, One};
    &[
        Row(F::Rgba8, "rgba8unorm", Core, TierTwo),
        Row(F::Rgba8Snorm, "rgba8snorm", Core, Never),
        Row(F::Rgba8ui, "rgba8uint", Core, TierTwo),
        Row(F::Rgba8i, "rgba8sint", Core, TierTwo),
        Row(F::Rgba16ui, "rgba16uint", Core, TierTwo),
        Row(F::Rgba16i, "rgba16sint", Core, TierTwo),
        Row(F::Rgba16f, "rgba16float", Core, TierTwo),
        Row(F::R32ui, "r32uint", Core, Always),
        Row(F::R32i, "r32sint", Core, Always),
        Row(F::R32f, "r32float", Core, Always),
        Row(F::Rg32ui, "rg32uint", Core, Never),
        Row(F::Rg32i, "rg32sint", Core, Never),
        Row(F::Rg32f, "rg32float", Core, Never),
        Row(F::Rgba32ui, "rgba32uint", Core, TierTwo),
        Row(F::Rgba32i, "rgba32sint", Core, TierTwo),
        Row(F::Rgba32f, "rgba32float", Core, TierTwo),
        Row(F::R8, "r8unorm", One, TierTwo),
        Row(F::R8Snorm, "r8snorm", One, Never),
        Row(F::R8ui, "r8uint", One, TierTwo),
        Row(F::R8i, "r8sint", One, TierTwo),
        Row(F::Rg8, "rg8unorm", One, Never),
        Row(F::Rg8Snorm, "rg8snorm", One, Never),
        Row(F::Rg8ui, "rg8uint", One, Never),
        Row(F::Rg8i, "rg8sint", One, Never),
        Row(F::R16, "r16unorm", One, Never),
        Row(F::R16Snorm, "r16snorm", One, Never),
        Row(F::R16ui, "r16uint", One, TierTwo),
        Row(F::R16i, "r16sint", One, TierTwo),
        Row(F::R16f, "r16float", One, TierTwo),
        Row(F::Rg16, "rg16unorm", One, Never),
        Row(F::Rg16Snorm, "rg16snorm", One, Never),
        Row(F::Rg16ui, "rg16uint", One, Never),
        Row(F::Rg16i, "rg16sint", One, Never),
        Row(F::Rg16f, "rg16float", One, Never),
        Row(F::Rgba16, "rgba16unorm", One, Never),
        Row(F::Rgba16Snorm, "rgba16snorm", One, Never),
        Row(F::Rgb10A2, "rgb10a2unorm", One, Never),
        Row(F::Rgb10a2ui, "rgb10a2uint", One, Never),
        Row(F::R11fG11fB10f, "rg11b10ufloat", One, Never),
    ]
};

fn row(format: F) -> Option<&'static Row> {
    FORMATS.iter().find(|Row(own, ..)| *own == format)
}

/// WebGPU's name for a format.
pub(crate) fn name(format: F) -> Option<&'static str> {
    row(format).map(|&Row(_, name, ..)| name)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|&Row(_, name, ..)| name)
}

/// The format with one of WebGPU's names.
pub(crate) fn parse(text: &str) -> Parsed<F> {
    choice(
        text,
        FORMATS.iter().map(|&Row(format, name, ..)| (format, name)),
    )
}

/// The type of a channel, as a shader sees it.
pub(crate) fn channel(format: F) -> Scalar {
    match name(format) {
        Some(name) if name.ends_with("uint") => Scalar::U32,
        Some(name) if name.ends_with("sint") => Scalar::I32,
        _ => Scalar::F32,
    }
}

/// Whether any device lets one shader both read and write a format.
pub(crate) fn allows_read_write(format: F) -> bool {
    row(format).is_some_and(|&Row(.., read_write)| read_write != ReadWrite::Never)
}

/// The feature that a device needs for a storage texture.
pub(crate) fn feature(image: Image) -> Option<&'static str> {
    let &Row(_, _, tier, read_write) = row(image.format?)?;
    match image.usage {
        ImageUsage::Sampled => None,
        ImageUsage::ReadWrite if read_write != ReadWrite::Always => Some("texture-formats-tier2"),
        _ => (tier == Tier::One).then_some("texture-formats-tier1"),
    }
}
