//! Resources: what each is, where it was, and where it is now.

use std::ffi::c_char;
use std::ptr;

use orchil::reflection as rust;

use super::details::Detail;
use super::signed;
use super::structs::Struct;
use crate::arena::Arena;

/// What a resource is.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum ResourceKind {
    #[default]
    Unknown,
    UniformBuffer,
    StorageBuffer,
    SampledImage,
    StorageImage,
    InputAttachment,
    CombinedImageSampler,
    Sampler,
    ComparisonSampler,
    AccelerationStructure,
}
mirror!(rust::ResourceKind => ResourceKind: UniformBuffer StorageBuffer SampledImage StorageImage
    InputAttachment CombinedImageSampler Sampler ComparisonSampler AccelerationStructure);

/// What is done, or may be done, with a resource.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Access {
    #[default]
    None,
    Read,
    Write,
    ReadWrite,
}
mirror!(rust::Access => Access: Read Write ReadWrite);

/// What the host puts in a resource.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Source {
    #[default]
    Unknown,
    /// What it would have bound to the original binding.
    Descriptor,
    PushConstants,
    ShaderRecord,
    WorkgroupCount,
    DrawParameters,
    BufferSizes,
    AddressTable,
    DynamicOffsets,
    ViewRange,
}
mirror!(rust::Source => Source: Descriptor PushConstants ShaderRecord WorkgroupCount DrawParameters
    BufferSizes AddressTable DynamicOffsets ViewRange);

/// The numbering that a slot belongs to: HLSL's registers, Metal's slots, the bindings of Vulkan and
/// WebGPU, or OpenGL's binding points and units.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum SlotKind {
    #[default]
    Unknown,
    B,
    T,
    U,
    S,
    Buffer,
    Texture,
    Sampler,
    Descriptor,
    UniformBlock,
    StorageBlock,
    Image,
}
mirror!(rust::SlotKind => SlotKind: B T U S Buffer Texture Sampler Descriptor UniformBlock
    StorageBlock Image);

/// What the coordinate of an image spans.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum ImageDimension {
    #[default]
    Unknown,
    D1,
    D2,
    D3,
    Cube,
    Buffer,
}
mirror!(rust::ImageDimension => ImageDimension: D1 D2 D3 Cube Buffer);

/// A place in the input.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

/// A place in the output.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Slot {
    pub kind: SlotKind,
    /// The register space, descriptor set or group; 0 where the format has none.
    pub space: u32,
    /// The first register, slot or binding.
    pub index: u32,
    /// The buffer slot of the argument buffer that holds the resource. `index` is then its id in
    /// there, and `space` its set.
    pub container: i64,
}

/// The shape of an image.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ImageShape {
    pub dimension: ImageDimension,
    pub arrayed: bool,
    pub multisampled: bool,
    /// Whether the shader compares it with a depth.
    pub depth: bool,
    /// The type of a channel as the shader sees it, such as "f32".
    pub channel: *const c_char,
    /// The declared format of a storage image, such as "rgba8"; else null.
    pub format: *const c_char,
}

impl ImageShape {
    fn new(arena: &Arena, it: &rust::ImageShape) -> Self {
        Self {
            dimension: it.dimension.into(),
            arrayed: it.arrayed,
            multisampled: it.multisampled,
            depth: it.depth,
            channel: arena.text(&it.channel),
            format: arena.optional_text(it.format.as_ref()),
        }
    }
}

/// Something that the host binds. Where the format has no combined image-samplers, one of those
/// gives two resources with the same original binding.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Resource {
    /// Its name in the input, or that of its block.
    pub name: *const c_char,
    /// Its name in text output; else null.
    pub output_name: *const c_char,
    pub kind: ResourceKind,
    /// What the output may do with it.
    pub access: Access,
    /// What the input's declaration allows.
    pub declared_access: Access,
    /// What the code does with its content.
    pub actual_access: Access,
    /// Whether the entry point's code names it.
    pub used: bool,
    /// 1, an array's length, or -1 if the host decides.
    pub count: i64,
    pub source: Source,
    /// Null unless the source is a descriptor.
    pub original: *const Binding,
    /// Null if it has no place in the output, as in an inspection.
    pub slot: *const Slot,
    /// The resource whose overlap made it move, or null.
    pub displaced_by: *const c_char,
    /// Null unless it is a buffer.
    pub layout: *const Struct,
    /// Null unless it is an image.
    pub image: *const ImageShape,
    pub input_attachment_index: i64,
    /// A record of what only this format says of it.
    pub details: *const Detail,
}

impl Resource {
    pub(crate) fn all(
        arena: &Arena,
        all: &[rust::Resource],
        structs: &[*const Struct],
    ) -> *const *const Self {
        arena.list(all, |arena, it| Self::new(arena, it, structs))
    }

    fn new(arena: &Arena, it: &rust::Resource, structs: &[*const Struct]) -> Self {
        Self {
            name: arena.text(&it.name),
            output_name: arena.optional_text(it.output_name.as_ref()),
            kind: it.kind.into(),
            access: it.access.into(),
            declared_access: it.declared_access.map(Into::into).unwrap_or_default(),
            actual_access: it.actual_access.map(Into::into).unwrap_or_default(),
            used: it.used,
            count: signed(it.count),
            source: it.source.into(),
            original: arena.optional(it.original.map(|place| Binding {
                set: place.set,
                binding: place.binding,
            })),
            slot: arena.optional(it.slot.as_ref().map(|slot| Slot {
                kind: slot.class.into(),
                space: slot.space,
                index: slot.index,
                container: signed(slot.container),
            })),
            displaced_by: arena.optional_text(it.displaced_by.as_ref()),
            layout: it.layout.map_or(ptr::null(), |position| structs[position]),
            image: arena.optional(it.image.as_ref().map(|image| ImageShape::new(arena, image))),
            input_attachment_index: signed(it.input_attachment_index),
            details: arena.put(Detail::record(arena, &it.details)),
        }
    }
}
