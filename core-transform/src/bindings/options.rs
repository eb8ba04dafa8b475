//! What the user can ask of resource placement.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use orchil_core_ir::{Binding, Supplied};

use super::{Declaration, Kind};

/// A family of slots. Slots of different classes never overlap.
///
/// Each target has some of the classes. A rule for a class that the target lacks has no effect, so
/// one set of options can serve several targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SlotClass {
    /// Uniform buffers, where they have slots of their own: `b`.
    ConstantBuffer,
    /// Buffers and images that are only read: `t`.
    ShaderResource,
    /// Buffers and images that can be written: `u`.
    UnorderedAccess,
    /// Samplers: `s`.
    Sampler,
    /// Buffers of every kind.
    Buffer,
    /// Images of every kind.
    Texture,
    /// Every resource, where all share one numbering.
    Descriptor,
    /// Uniform buffers, where they are bound as blocks.
    UniformBlock,
    /// Storage buffers, where they are bound as blocks.
    StorageBlock,
    /// Storage images, where they do not count as textures.
    Image,
}

/// The first spelling of a class is the one that is printed.
const CLASS_NAMES: [(SlotClass, &str); 11] = [
    (SlotClass::ConstantBuffer, "b"),
    (SlotClass::ShaderResource, "t"),
    (SlotClass::UnorderedAccess, "u"),
    (SlotClass::Sampler, "s"),
    (SlotClass::Buffer, "buffer"),
    (SlotClass::Texture, "texture"),
    (SlotClass::Sampler, "sampler"),
    (SlotClass::Descriptor, "descriptor"),
    (SlotClass::UniformBlock, "uniform_block"),
    (SlotClass::StorageBlock, "storage_block"),
    (SlotClass::Image, "image"),
];

impl fmt::Display for SlotClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = CLASS_NAMES.iter().find(|(class, _)| class == self);
        f.write_str(row.ok_or(fmt::Error)?.1)
    }
}

/// A name that is no [`SlotClass`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no slot class; choose from {choices}", choices = CLASS_NAMES.map(|row| row.1).join(", "))]
pub struct UnknownSlotClass(String);

impl FromStr for SlotClass {
    type Err = UnknownSlotClass;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let row = CLASS_NAMES.iter().find(|(_, name)| *name == text);
        row.map(|(class, _)| *class)
            .ok_or_else(|| UnknownSlotClass(text.to_owned()))
    }
}

/// How resources that no [`Mapping`] names are placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// The slot is the binding plus its class's shift, and the space is the set.
    Keep,
    /// Each class fills the slots of one space, by kind and then by binding, starting at its shift.
    Pack,
}

/// Sends the resource at one set and binding to a chosen place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapping {
    /// The set and binding in the input.
    pub from: Binding,
    /// Limits the rule to one class, such as the sampler of a combined image-sampler.
    pub class: Option<SlotClass>,
    /// The space and slot in the output.
    pub to: Binding,
}

/// Adds a number to the slots of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shift {
    /// Limits the rule to one set of the input.
    pub set: Option<u32>,
    /// The class to shift.
    pub class: SlotClass,
    /// What is added.
    pub amount: u32,
}

/// Puts the slots of one class in one space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClassSpace {
    /// The class.
    pub class: SlotClass,
    /// Its space.
    pub space: u32,
}

impl ClassSpace {
    /// Puts `class` in `space`.
    pub const fn new(class: SlotClass, space: u32) -> Self {
        Self { class, space }
    }
}

/// Where resources go in the output.
///
/// Of several rules that fit a resource the narrower wins, and of equally narrow ones the later.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How unmapped resources are placed. `None` takes the target's default.
    pub scheme: Option<Scheme>,
    /// Resources placed one by one. Shifts do not apply to these.
    pub mappings: Vec<Mapping>,
    /// Shifts for the other resources.
    pub shifts: Vec<Shift>,
    /// Spaces for the other resources, in place of their sets or of space 0.
    pub spaces: Vec<ClassSpace>,
    /// The kinds that are packed first, in this order. All others follow in binding order.
    pub order: Vec<Kind>,
    /// What the shader and its linked stages declare, used or not, and [sorted](Declaration::sort).
    /// The `orchil` crate fills this in.
    pub declared: Vec<Declaration>,
    /// The place of the buffer that stands in for push constants.
    pub push_constants: Option<Binding>,
    /// The place of the buffer that stands in for a ray tracing shader's record.
    pub shader_record: Option<Binding>,
    /// The place of the buffer that holds the workgroup count.
    pub workgroup_count: Option<Binding>,
    /// The place of the buffer that holds base vertex, base instance and draw index.
    pub draw_parameters: Option<Binding>,
    /// The place of the buffer that holds the sizes of storage buffers.
    pub buffer_sizes: Option<Binding>,
    /// The place of the array of buffers that addresses lead into.
    pub address_table: Option<Binding>,
    /// The place of the buffer that holds the offsets of dynamic buffers.
    pub dynamic_offsets: Option<Binding>,
    /// The place of the buffer that holds the first view and the number of views.
    pub view_range: Option<Binding>,
    /// The sets whose resources lie in a container, such as an argument buffer, each with the buffer
    /// slot that the container takes. A writer fills this in.
    pub containers: BTreeMap<u32, u32>,
}

impl Options {
    pub(super) fn place_of(&self, buffer: Supplied) -> Option<Binding> {
        match buffer {
            Supplied::WorkgroupCount => self.workgroup_count,
            Supplied::DrawParameters => self.draw_parameters,
            Supplied::BufferSizes => self.buffer_sizes,
            Supplied::AddressTable => self.address_table,
            Supplied::DynamicOffsets => self.dynamic_offsets,
            Supplied::ViewRange => self.view_range,
            _ => None,
        }
    }

    pub(super) fn space(&self, class: SlotClass) -> Option<u32> {
        let rule = self.spaces.iter().rfind(|rule| rule.class == class);
        rule.map(|rule| rule.space)
    }

    pub(super) fn rank(&self, kind: Kind) -> usize {
        let position = self.order.iter().position(|&listed| listed == kind);
        position.unwrap_or(self.order.len())
    }

    pub(super) fn shift(&self, set: Option<u32>, class: SlotClass) -> u32 {
        let fitting = self
            .shifts
            .iter()
            .filter(|shift| shift.class == class && (shift.set.is_none() || shift.set == set));
        fitting
            .max_by_key(|shift| shift.set.is_some())
            .map_or(0, |shift| shift.amount)
    }
}
