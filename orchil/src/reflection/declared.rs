//! Describes the resource variables of a module.

use orchil_core_ir::{
    AddressSpace, Dimension, Image, ImageUsage, Module, Name, Pointer, SamplerKind, Supplied, Type,
    Types, ValueId,
};
use orchil_core_transform::bindings::{self, Origin, Placement, SlotClass};

use super::structs::StructTable;
use super::{
    Access, Details, ImageDimension, ImageShape, Resource, ResourceKind, Slot, SlotKind, Source,
};

/// A resource that the entry point uses, before any writer has seen it.
pub(super) struct Declared {
    pub(super) variable: ValueId,
    pub(super) origin: Origin,
    name: Name,
    pointer: Pointer,
}

impl Declared {
    pub(super) fn all(module: &Module) -> Vec<Self> {
        let describe = |variable| {
            Some(Self {
                variable,
                origin: bindings::origin(module, variable)?,
                name: bindings::resource_name(module, variable),
                pointer: module.pointer(variable)?,
            })
        };
        let used = module.module_vars().filter(|&var| module.is_used(var));
        used.filter_map(describe).collect()
    }

    pub(super) fn of(placement: &Placement) -> Self {
        Self {
            variable: placement.variable,
            origin: placement.origin,
            name: placement.name.clone(),
            pointer: placement.pointer,
        }
    }

    /// The resource, as yet without a place in the output.
    pub(super) fn describe(&self, module: &Module, structs: &mut StructTable) -> Resource {
        let (types, pointer) = (&module.types, self.pointer);
        let innermost = types.innermost(pointer.pointee);
        let image = types.as_image(innermost);
        Resource {
            name: self.name.to_string(),
            output_name: None,
            kind: kind(types, pointer),
            access: access(pointer, image),
            count: bindings::descriptor_count(types, pointer.pointee),
            source: source(self.origin),
            original: match self.origin {
                Origin::Bound(binding) => Some(binding),
                _ => None,
            },
            slot: None,
            displaced_by: None,
            layout: structs.add(module, innermost),
            image: image.map(shape),
            details: Details::new(),
        }
    }
}

/// `classes` are all that the format has.
pub(super) fn slot(placement: &Placement, classes: &[SlotClass]) -> Slot {
    Slot {
        class: match placement.class {
            SlotClass::ConstantBuffer => SlotKind::B,
            SlotClass::ShaderResource => SlotKind::T,
            SlotClass::UnorderedAccess => SlotKind::U,
            // Where the other classes are letters, so is this one.
            SlotClass::Sampler if classes.contains(&SlotClass::ShaderResource) => SlotKind::S,
            SlotClass::Sampler => SlotKind::Sampler,
            SlotClass::Buffer => SlotKind::Buffer,
            SlotClass::Texture => SlotKind::Texture,
            SlotClass::UniformBlock => SlotKind::UniformBlock,
            SlotClass::StorageBlock => SlotKind::StorageBlock,
            SlotClass::Image => SlotKind::Image,
            _ => SlotKind::Descriptor,
        },
        space: placement.place.set,
        index: placement.place.binding,
    }
}

fn source(origin: Origin) -> Source {
    match origin {
        Origin::PushConstants => Source::PushConstants,
        Origin::ShaderRecord => Source::ShaderRecord,
        Origin::Supplied(Supplied::WorkgroupCount) => Source::WorkgroupCount,
        Origin::Supplied(Supplied::DrawParameters) => Source::DrawParameters,
        Origin::Supplied(Supplied::BufferSizes) => Source::BufferSizes,
        Origin::Supplied(Supplied::AddressTable) => Source::AddressTable,
        _ => Source::Descriptor,
    }
}

fn kind(types: &Types, pointer: Pointer) -> ResourceKind {
    match types[types.innermost(pointer.pointee)] {
        Type::Image(image) if image.dimension == Dimension::Subpass => {
            ResourceKind::InputAttachment
        }
        Type::Image(image) if image.usage == ImageUsage::Sampled => ResourceKind::SampledImage,
        Type::Image(_) => ResourceKind::StorageImage,
        Type::SampledImage(_) => ResourceKind::CombinedImageSampler,
        Type::Sampler(SamplerKind::Plain) => ResourceKind::Sampler,
        Type::Sampler(SamplerKind::Comparison) => ResourceKind::ComparisonSampler,
        Type::AccelerationStructure => ResourceKind::AccelerationStructure,
        _ if pointer.space == AddressSpace::Storage => ResourceKind::StorageBuffer,
        _ => ResourceKind::UniformBuffer,
    }
}

fn access(pointer: Pointer, image: Option<Image>) -> Access {
    match (image.map(|image| image.usage), pointer.access) {
        (Some(ImageUsage::Write), _) | (None, orchil_core_ir::Access::Write) => Access::Write,
        (Some(ImageUsage::ReadWrite), _) | (None, orchil_core_ir::Access::ReadWrite) => {
            Access::ReadWrite
        }
        _ => Access::Read,
    }
}

fn shape(image: Image) -> ImageShape {
    let dimension = match image.dimension {
        Dimension::D1 => ImageDimension::D1,
        Dimension::D3 => ImageDimension::D3,
        Dimension::Cube => ImageDimension::Cube,
        Dimension::Buffer => ImageDimension::Buffer,
        _ => ImageDimension::D2,
    };
    ImageShape {
        dimension,
        arrayed: image.arrayed,
        multisampled: image.multisampled,
        channel: image.scalar.to_string(),
        format: image.format.map(|format| format.to_string()),
    }
}
