//! Describes the resource variables of a module.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Dimension, Image, ImageUsage, Module, Name, Pointer, SamplerKind,
    Supplied, Type, Types, ValueId,
};
use orchil_core_transform::ResourceUse;
use orchil_core_transform::bindings::{self, Origin, Placement, SlotClass};

use super::structs::StructTable;
use super::{
    Access, Details, ImageDimension, ImageShape, Resource, ResourceKind, Slot, SlotKind, Source,
};

/// A resource, with what is known of it before any writer has seen it.
#[derive(Clone)]
pub(super) struct Declared {
    pub(super) variable: ValueId,
    pub(super) origin: Origin,
    pub(super) name: Name,
    pub(super) kind: ResourceKind,
    /// What the entry point does with it, if it uses it.
    pub(super) usage: Option<ResourceUse>,
    pub(super) pointer: Pointer,
    access: Access,
    input_attachment: Option<u32>,
}

impl Declared {
    /// The resources of a module, as yet all unused.
    pub(super) fn all(module: &Module) -> Vec<Self> {
        let describe = |variable| {
            let (pointer, attributes) = (module.pointer(variable)?, module.attributes(variable));
            let is_write_only = attributes.flags.contains(AttributeFlags::WRITE_ONLY);
            Some(Self {
                variable,
                origin: bindings::origin(module, variable)?,
                name: bindings::resource_name(module, variable),
                kind: kind(&module.types, pointer),
                usage: None,
                pointer,
                access: match access(&module.types, pointer) {
                    Access::ReadWrite if is_write_only => Access::Write,
                    access => access,
                },
                input_attachment: attributes.input_attachment,
            })
        };
        module.module_vars().filter_map(describe).collect()
    }

    /// Notes what a module with one entry point does with the resource.
    pub(super) fn note_use(&mut self, module: &Module) {
        let is_used = module.def(self.variable).is_some() && module.is_used(self.variable);
        self.usage = is_used.then(|| ResourceUse::of(module, self.variable));
    }

    /// A buffer that a writer has added. It counts as used in every way that it allows.
    pub(super) fn added(module: &Module, placement: &Placement) -> Self {
        let mut usage = ResourceUse::default();
        usage.reads = true;
        usage.writes = placement.pointer.access.can_write();
        Self {
            variable: placement.variable,
            origin: placement.origin,
            name: placement.name.clone(),
            kind: kind(&module.types, placement.pointer),
            usage: Some(usage),
            pointer: placement.pointer,
            access: access(&module.types, placement.pointer),
            input_attachment: None,
        }
    }

    /// Whether a placed variable of the same origin can be the resource, or a part of it.
    pub(super) fn can_become(&self, module: &Module, placement: &Placement) -> bool {
        let part = kind(&module.types, placement.pointer);
        self.kind == ResourceKind::CombinedImageSampler || is_sampler(self.kind) == is_sampler(part)
    }

    /// The resource, or the part of it, that a writer has placed.
    pub(super) fn placed(&self, module: &Module, placement: &Placement) -> Self {
        Self {
            name: placement.name.clone(),
            pointer: placement.pointer,
            kind: match self.kind {
                ResourceKind::InputAttachment => self.kind,
                _ => kind(&module.types, placement.pointer),
            },
            ..self.clone()
        }
    }

    /// The resource, as yet without a place in the output.
    pub(super) fn describe(&self, module: &Module, structs: &mut StructTable) -> Resource {
        let (types, pointer) = (&module.types, self.pointer);
        let innermost = types.innermost(pointer.pointee);
        let usage = self.usage.unwrap_or_default();
        Resource {
            name: self.name.to_string(),
            output_name: None,
            kind: match self.kind {
                ResourceKind::Sampler if usage.compares => ResourceKind::ComparisonSampler,
                kind => kind,
            },
            access: access(types, pointer),
            declared_access: Some(self.access),
            actual_access: match (usage.reads, usage.writes && self.access != Access::Read) {
                (true, true) => Some(Access::ReadWrite),
                (true, false) => Some(Access::Read),
                (false, true) => Some(Access::Write),
                (false, false) => None,
            },
            used: self.usage.is_some(),
            count: bindings::descriptor_count(types, pointer.pointee),
            source: source(self.origin),
            original: match self.origin {
                Origin::Bound(binding) => Some(binding),
                _ => None,
            },
            slot: None,
            displaced_by: None,
            layout: structs.add(module, innermost),
            image: types.as_image(innermost).map(|it| shape(it, usage)),
            input_attachment_index: self.input_attachment,
            details: Details::new(),
        }
    }
}

pub(super) fn is_comparison_sampler(module: &Module, placement: &Placement) -> bool {
    kind(&module.types, placement.pointer) == ResourceKind::ComparisonSampler
}

fn is_sampler(kind: ResourceKind) -> bool {
    matches!(
        kind,
        ResourceKind::Sampler | ResourceKind::ComparisonSampler
    )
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
        container: placement.container,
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
        Origin::Supplied(Supplied::DynamicOffsets) => Source::DynamicOffsets,
        Origin::Supplied(Supplied::ViewRange) => Source::ViewRange,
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

fn access(types: &Types, pointer: Pointer) -> Access {
    let image = types.as_image(types.innermost(pointer.pointee));
    match (image.map(|image| image.usage), pointer.access) {
        (Some(ImageUsage::Write), _) | (None, orchil_core_ir::Access::Write) => Access::Write,
        (Some(ImageUsage::ReadWrite), _) | (None, orchil_core_ir::Access::ReadWrite) => {
            Access::ReadWrite
        }
        _ => Access::Read,
    }
}

fn shape(image: Image, usage: ResourceUse) -> ImageShape {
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
        depth: image.depth || usage.compares,
    }
}
