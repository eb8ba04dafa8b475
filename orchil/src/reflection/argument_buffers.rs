//! Metal's argument buffers: where the host writes each resource of a descriptor set.

use orchil_msl_writer_raise as msl;

use super::{SlotKind, records};
use crate::SlotClass;

records! {
    /// The argument buffer of one descriptor set.
    pub struct ArgumentBuffer {
        /// The descriptor set.
        pub set: u32,
        /// The buffer slot to bind it at.
        pub slot: u32,
        /// Its bytes, without the arrays that have no length.
        pub size: u32,
        /// All that the set declares, used or not, in the order of the ids.
        pub members: Vec<Argument>,
    }

    /// One resource in an argument buffer, or an array of them.
    pub struct Argument {
        /// Its name in the input.
        pub name: String,
        /// Its binding within the set. The member without one is a buffer of `uint`s, of which
        /// entry N is the size in bytes of the buffer with id N.
        pub binding: Option<u32>,
        /// Whether it is a buffer, a texture or a sampler.
        pub class: SlotKind,
        /// How many resources it holds, or `None` if the host decides.
        pub count: Option<u32>,
        /// The id of its first element.
        pub id: u32,
        /// How far apart the ids of its elements are.
        pub id_step: u32,
        /// The byte offset of its first element, under tier 2.
        pub offset: u32,
        /// The bytes from one element to the next, under tier 2.
        pub stride: u32,
        /// For a dynamic buffer, the entry of `dynamic_offsets` for its first element.
        pub dynamic_offset: Option<u32>,
        /// Whether this entry point uses it.
        pub used: bool,
    }
}

impl ArgumentBuffer {
    pub(crate) fn of(buffer: &msl::ArgumentBuffer) -> Self {
        let describe = |member: &msl::Argument| Argument {
            name: member.name.to_string(),
            binding: member.binding,
            class: match member.class {
                SlotClass::Texture => SlotKind::Texture,
                SlotClass::Sampler => SlotKind::Sampler,
                _ => SlotKind::Buffer,
            },
            count: member.count,
            id: member.id,
            id_step: member.id_step,
            offset: member.offset(),
            stride: member.stride(),
            dynamic_offset: member.dynamic_offset,
            used: member.is_used,
        };
        Self {
            set: buffer.set,
            slot: buffer.slot,
            size: buffer.size(),
            members: buffer.members.iter().map(describe).collect(),
        }
    }
}
