//! Where a resource went, or why it could not go there.

use std::fmt;

use orchil_core_ir::{Binding, Name, Pointer, Supplied, ValueId};

use super::{Kind, Pairing, Scheme, SlotClass};

/// What the host binds to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Origin {
    /// What it would bind to this set and binding of the input.
    Bound(Binding),
    /// A buffer that holds the push constants.
    PushConstants,
    /// The data of the shader's record in a ray tracing table.
    ShaderRecord,
    /// A buffer that a pass has added.
    Supplied(Supplied),
    /// A buffer that holds the resources of this set.
    Container(u32),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bound(binding) => binding.fmt(f),
            Self::PushConstants => f.write_str("push constants"),
            Self::ShaderRecord => f.write_str("shader record"),
            Self::Container(set) => write!(f, "the container of set {set}"),
            Self::Supplied(buffer) => write!(f, "added buffer {buffer}"),
        }
    }
}

/// A resource and its final place. Its `Display` form names the resource.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The variable. Later passes may replace it.
    pub variable: ValueId,
    /// The variable's name, or else its struct's, or empty.
    pub name: Name,
    /// The variable's type when it was placed.
    pub pointer: Pointer,
    /// What the host binds to it.
    pub origin: Origin,
    /// The class of its slots.
    pub class: SlotClass,
    /// Its space and first slot.
    pub place: Binding,
    /// How many slots it takes, or `None` for all that follow.
    pub slots: Option<u32>,
    /// The name of the resource that it overlapped, if it had to move.
    pub displaced_by: Option<Name>,
    /// What it was declared as.
    pub kind: Kind,
    /// Numbers the places of variables that share an origin and a class, from zero.
    pub alias: u32,
    /// Which use of an image it is, if the target binds images together with samplers.
    pub pairing: Option<Pairing>,
    /// The scheme that was in force, whether or not a mapping placed this resource.
    pub scheme: Scheme,
    /// The buffer slot of the container that holds it, if one does. Its place is then its set, and
    /// its index in that container.
    pub container: Option<u32>,
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, &self.name, self.origin)
    }
}

/// Names a resource in a message.
pub(super) fn describe(f: &mut fmt::Formatter<'_>, name: &str, origin: Origin) -> fmt::Result {
    match name.is_empty() {
        true => write!(f, "an unnamed resource ({origin})"),
        false => write!(f, "`{}` ({origin})", name.escape_debug()),
    }
}

/// Why resources cannot be placed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BindingError {
    /// Two resources would share a slot.
    #[error(
        "{first} and {second} both need {class} slot {slot}{}: map one of them elsewhere, or pack the bindings",
        space.map_or(String::new(), |space| format!(" in space {space}"))
    )]
    #[non_exhaustive]
    Clash {
        /// The resource that was placed first.
        first: String,
        /// The other resource.
        second: String,
        /// The class of the slot.
        class: SlotClass,
        /// The first slot that they share.
        slot: u32,
        /// Its space, if the target has spaces.
        space: Option<u32>,
    },
    /// A resource would lie past the last slot of its class.
    #[error(
        "{resource} needs {class} slot {slot}, but the target has only {limit} of them: map it to a lower slot, pack the bindings, or use fewer resources"
    )]
    #[non_exhaustive]
    OutOfSlots {
        /// The resource.
        resource: String,
        /// The class of the slot.
        class: SlotClass,
        /// The last slot that it would take.
        slot: u64,
        /// How many slots there are.
        limit: u32,
    },
}
