//! What is worth saying about a translation that succeeds.

use std::fmt;

use orchil_core_transform::bindings::Placement;

use crate::{ConstantSelector, SlotClass};

/// Something that the caller may not expect of a successful translation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A resource is not where its binding would put it, because another is in the way.
    #[non_exhaustive]
    Displaced {
        /// The resource and its place in the input, as messages name them.
        resource: String,
        /// The name of the resource that is in the way.
        by: String,
        /// The class of the slot that it takes.
        class: SlotClass,
        /// That slot.
        slot: u32,
        /// The space that it has moved to.
        space: u32,
    },
    /// The shader has no specialization constant with this id or name.
    UnknownConstant(ConstantSelector),
    /// What the format's writer has to say.
    Backend(orchil_core_backend::Warning),
}

impl Warning {
    pub(crate) fn if_displaced(resource: &Placement) -> Option<Self> {
        let by = resource.displaced_by.as_deref()?;
        Some(Self::Displaced {
            resource: resource.to_string(),
            by: by.to_owned(),
            class: resource.class,
            slot: resource.place.binding,
            space: resource.place.set,
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Displaced {
                resource,
                by,
                class,
                slot,
                space,
            } => write!(
                f,
                "{resource} would overlap `{}`, so it takes {class} slot {slot} in space {space}",
                by.escape_debug(),
            ),
            Self::Backend(warning) => warning.fmt(f),
            Self::UnknownConstant(key) => {
                write!(f, "there is no specialization constant `{key}`")
            }
        }
    }
}
