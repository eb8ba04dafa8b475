//! Argument buffers: which descriptor sets become one, and how the host fills it.

use std::fmt;
use std::str::FromStr;

use orchil_core_ir::{Binding, Name};
use orchil_core_transform::bindings::SlotClass;

use crate::target::{UnknownName, find_named};

/// The bytes of one argument: a buffer's address, or the id of any other resource.
pub(crate) const ARGUMENT_BYTES: u32 = 8;

/// Which descriptor sets are argument buffers.
///
/// Under tier 2, a set also becomes one if slots cannot hold what the shader uses from it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ArgumentBufferOptions {
    /// Whether every set is one.
    pub all_sets: bool,
    /// The chosen sets. Of two entries for one set, the later holds.
    pub sets: Vec<ArgumentSet>,
    /// What the device can do.
    pub tier: ArgumentTier,
    /// The buffers in argument buffers to whose address the shader adds an offset.
    pub dynamic_buffers: Vec<Binding>,
}

impl ArgumentBufferOptions {
    /// Whether any set is chosen.
    pub(crate) fn chooses_any(&self) -> bool {
        self.all_sets || !self.sets.is_empty()
    }
}

/// A descriptor set that is to be an argument buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArgumentSet {
    /// The set.
    pub set: u32,
    /// The buffer slot, if not the set's own number.
    pub slot: Option<u32>,
}

impl ArgumentSet {
    /// This set at this slot.
    pub const fn new(set: u32, slot: Option<u32>) -> Self {
        Self { set, slot }
    }
}

/// The two levels of support for argument buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArgumentTier {
    /// Every GPU. Storage images keep their slots, and each array needs a length.
    One,
    /// Any resource, and arrays without a length.
    #[default]
    Two,
}

impl fmt::Display for ArgumentTier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::One => "1",
            Self::Two => "2",
        })
    }
}

impl FromStr for ArgumentTier {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        find_named(text, &[Self::One, Self::Two])
    }
}

/// The argument buffer of one descriptor set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArgumentBuffer {
    /// The descriptor set.
    pub set: u32,
    /// The buffer slot to bind it at.
    pub slot: u32,
    /// Its members, in the order of their ids.
    pub members: Vec<Argument>,
}

impl ArgumentBuffer {
    /// Its bytes, without the arrays that have no length.
    pub fn size(&self) -> u32 {
        let counts = self.members.iter().filter_map(|member| member.count);
        counts.sum::<u32>() * ARGUMENT_BYTES
    }
}

/// A member of an argument buffer: one resource, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// The resource's name in the input, which may be empty.
    pub name: Name,
    /// Its binding within the set. Without one, it is the buffer with the sizes of the set's storage
    /// buffers, in which entry N is the number of bytes of the buffer with id N.
    pub binding: Option<u32>,
    /// Whether it is a buffer, a texture or a sampler.
    pub class: SlotClass,
    /// How many resources it holds, or `None` if the host decides.
    pub count: Option<u32>,
    /// The id of its first element.
    pub id: u32,
    /// How far apart the ids of its elements are. Arrays without a length interleave.
    pub id_step: u32,
    /// For a dynamic buffer, the entry of `dynamic_offsets` for its first element.
    pub dynamic_offset: Option<u32>,
    /// Whether this shader uses it.
    pub is_used: bool,
}

impl Argument {
    /// The byte offset of its first element, under tier 2.
    pub fn offset(&self) -> u32 {
        self.id * ARGUMENT_BYTES
    }

    /// The bytes from one element to the next, under tier 2.
    pub fn stride(&self) -> u32 {
        self.id_step * ARGUMENT_BYTES
    }
}
