//! What only MSL has to say.

use std::ffi::c_char;

use orchil::reflection as rust;

use super::resources::SlotKind;
use super::signed;
use crate::arena::Arena;

/// How to compile and bind MSL output.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Msl {
    /// The lowest language version that the output compiles with, such as "2.4".
    pub lowest_version: *const c_char,
    /// The descriptor sets that are argument buffers.
    pub argument_buffers: *const *const ArgumentBuffer,
    pub argument_buffer_count: usize,
}

impl Msl {
    pub(super) fn new(arena: &Arena, it: &rust::Msl) -> Self {
        Self {
            lowest_version: arena.text(&it.lowest_version.to_string()),
            argument_buffers: arena.list(&it.argument_buffers, ArgumentBuffer::new),
            argument_buffer_count: it.argument_buffers.len(),
        }
    }
}

/// The argument buffer of one descriptor set.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ArgumentBuffer {
    pub set: u32,
    /// The buffer slot to bind it at.
    pub slot: u32,
    /// Its bytes, without the arrays that have no length.
    pub size: u32,
    /// All that the set declares, used or not, in the order of the ids.
    pub members: *const *const Argument,
    pub member_count: usize,
}

impl ArgumentBuffer {
    fn new(arena: &Arena, it: &rust::ArgumentBuffer) -> Self {
        Self {
            set: it.set,
            slot: it.slot,
            size: it.size,
            members: arena.list(&it.members, Argument::new),
            member_count: it.members.len(),
        }
    }
}

/// One resource in an argument buffer, or an array of them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Argument {
    pub name: *const c_char,
    /// Its binding within the set, or -1 for the buffer that holds the sizes of the others.
    pub binding: i64,
    /// Whether it is a buffer, a texture or a sampler.
    pub kind: SlotKind,
    /// How many resources it holds, or -1 if the host decides.
    pub count: i64,
    /// The id of its first element, and how far apart the ids of its elements are.
    pub id: u32,
    pub id_step: u32,
    /// Under tier 2, the byte offset of its first element, and the bytes from one to the next.
    pub offset: u32,
    pub stride: u32,
    /// For a dynamic buffer, the entry of the dynamic offsets for its first element.
    pub dynamic_offset: i64,
    pub used: bool,
}

impl Argument {
    fn new(arena: &Arena, it: &rust::Argument) -> Self {
        Self {
            name: arena.text(&it.name),
            binding: signed(it.binding),
            kind: it.class.into(),
            count: signed(it.count),
            id: it.id,
            id_step: it.id_step,
            offset: it.offset,
            stride: it.stride,
            dynamic_offset: signed(it.dynamic_offset),
            used: it.used,
        }
    }
}
