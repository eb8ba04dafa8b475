//! What a user may not expect of a translation.

use std::fmt;

use orchil_core_transform::bindings::SlotClass;

/// Something that the output does differently from the source, or that it needs from elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A tessellation shader lacks a mode that Vulkan would take from the other tessellation stage.
    TessellationModes,
    /// A geometry shader's outputs link by names that a fragment shader has only if it is linked.
    GeometryNames,
    /// The slots of this class do not follow from sets and bindings, so stages may disagree.
    PackedSlots(SlotClass),
    /// The version cannot forbid fusing and reordering of arithmetic.
    NoPrecise,
    /// The version cannot link an invariant varying with a plain input.
    NoInvariant,
}

impl Warning {
    /// A stable name for the cause.
    pub const fn code(self) -> &'static str {
        match self {
            Self::TessellationModes => "tessellation-modes",
            Self::GeometryNames => "geometry-names",
            Self::PackedSlots(_) => "packed-slots",
            Self::NoPrecise => "no-precise",
            Self::NoInvariant => "no-invariant",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TessellationModes => f.write_str(
                "OpenGL takes the patch size from the control shader and the other tessellation \
                 modes from the evaluation shader, but this one lacks some; link the other stage",
            ),
            Self::GeometryNames => f.write_str(
                "this geometry shader's outputs are called `geom_location_N`; link it when you \
                 translate the fragment shader, or set `varyings` to `locations` for every stage",
            ),
            Self::PackedSlots(class) => write!(
                f,
                "the {class} slots were packed, since their sets and bindings overlap or lie too \
                 high; they may differ from those of other stages, so bind from reflection"
            ),
            Self::NoInvariant => f.write_str(
                "only the position stays `invariant`, since this version would not link an \
                 invariant varying with a plain input; versions 420 and 300es do",
            ),
            Self::NoPrecise => f.write_str(
                "this version has no `precise`, so the driver may fuse or reorder arithmetic that \
                 the source marks as exact; versions 400 and 320es have it",
            ),
        }
    }
}
