//! Resources as a shader declares them, before any pass has dropped or split one.

use orchil_core_ir::{
    AddressSpace, Dimension, Image, ImageUsage, Module, Name, Pointer, Type, Types, ValueId,
    named_enum,
};

use super::{Origin, Pairing, Placement, SlotClass, descriptor_count, origin, resource_name};

named_enum! {
    /// What a resource is, as far as the rules for placing it can tell resources apart.
    #[non_exhaustive]
    pub enum Kind {
        UniformBuffer = "uniform_buffer",
        PushConstants = "push_constants",
        ReadOnlyStorageBuffer = "read_only_storage_buffer",
        StorageBuffer = "storage_buffer",
        /// Also an image and a sampler that are declared at one binding.
        CombinedImageSampler = "combined_image_sampler",
        SampledImage = "sampled_image",
        ReadOnlyStorageImage = "read_only_storage_image",
        StorageImage = "storage_image",
        InputAttachment = "input_attachment",
        Sampler = "sampler",
        AccelerationStructure = "acceleration_structure",
        /// A buffer that a pass supplies, or the record of a ray tracing shader.
        AddedBuffer = "added_buffer",
    }
}

impl Kind {
    /// The kind of a variable with this origin and type.
    pub fn of(types: &Types, origin: Origin, pointer: Pointer) -> Self {
        match (origin, types[types.innermost(pointer.pointee)]) {
            (Origin::PushConstants, _) => Self::PushConstants,
            (Origin::ShaderRecord | Origin::Supplied(_), _) => Self::AddedBuffer,
            (_, Type::Image(image)) => match (image.dimension, image.usage) {
                (Dimension::Subpass, _) => Self::InputAttachment,
                (_, ImageUsage::Sampled) => Self::SampledImage,
                (_, ImageUsage::Read) => Self::ReadOnlyStorageImage,
                _ => Self::StorageImage,
            },
            (_, Type::SampledImage(_)) => Self::CombinedImageSampler,
            (_, Type::Sampler(_)) => Self::Sampler,
            (_, Type::AccelerationStructure) => Self::AccelerationStructure,
            _ if pointer.space != AddressSpace::Storage => Self::UniformBuffer,
            _ if pointer.access.can_write() => Self::StorageBuffer,
            _ => Self::ReadOnlyStorageBuffer,
        }
    }

    /// The class that it takes in a target with these `classes`. For a combined image-sampler that
    /// is the image's.
    pub fn class_among(self, classes: &[SlotClass]) -> Option<SlotClass> {
        use SlotClass::*;
        let fitting: &[SlotClass] = match self {
            Self::UniformBuffer | Self::PushConstants | Self::AddedBuffer => {
                &[ConstantBuffer, UniformBlock, Buffer]
            }
            Self::ReadOnlyStorageBuffer => &[ShaderResource, StorageBlock, Buffer],
            Self::StorageBuffer => &[UnorderedAccess, StorageBlock, Buffer],
            Self::CombinedImageSampler | Self::SampledImage | Self::InputAttachment => {
                &[ShaderResource, Texture]
            }
            Self::ReadOnlyStorageImage | Self::StorageImage => &[UnorderedAccess, Image, Texture],
            Self::Sampler => &[Sampler],
            Self::AccelerationStructure => &[ShaderResource, Buffer],
        };
        let mut fitting = fitting.iter().chain(&[Descriptor]).copied();
        fitting.find(|class| classes.contains(class))
    }
}

/// What a [`Declaration`] does to the places of other resources when nothing uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reservation {
    /// Nothing.
    None,
    /// Where bindings are kept, added buffers stay off its place.
    Avoided,
    /// It takes its slots as if it were used.
    Held,
}

/// A resource that a shader, or a stage that is linked with it, declares. It borrows no module.
///
/// Where samplers have a class of their own, a combined image-sampler gives two of these.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// The variable's name, or else its struct's, or empty.
    pub name: Name,
    /// What the host binds to it.
    pub origin: Origin,
    /// What it is.
    pub kind: Kind,
    /// The class of slot that it takes.
    pub class: SlotClass,
    /// How many resources it holds, or `None` if only the host knows.
    pub count: Option<u32>,
    /// Its shape, if it is or holds an image.
    pub image: Option<Image>,
    /// What it does to other resources.
    pub reservation: Reservation,
    /// Numbers the places of variables that share an origin and a class, from zero.
    pub alias: u32,
    /// Which use of an image it is, if the target binds images together with samplers.
    pub pairing: Option<Pairing>,
}

impl Declaration {
    /// The resources of a module, used or not, in a target with these `classes`. They are
    /// [avoided](Reservation::Avoided), and [sorted](Self::sort).
    pub fn all(module: &Module, classes: &[SlotClass]) -> Vec<Self> {
        let mut all = Vec::new();
        for variable in module.module_vars() {
            let Some(declared) = Self::of_variable(module, variable, classes) else {
                continue;
            };
            if declared.kind == Kind::CombinedImageSampler && classes.contains(&SlotClass::Sampler)
            {
                let class = SlotClass::Sampler;
                all.push(Self {
                    class,
                    ..declared.clone()
                });
            }
            all.push(declared);
        }
        Self::sort(&mut all);
        for aliases in all.chunk_by_mut(|one, next| one.origin == next.origin) {
            let has = |kind| aliases.iter().any(|one| one.kind == kind);
            if has(Kind::SampledImage) && has(Kind::Sampler) {
                (aliases.iter_mut()).for_each(|one| one.kind = Kind::CombinedImageSampler);
            }
        }
        all
    }

    fn of_variable(module: &Module, variable: ValueId, classes: &[SlotClass]) -> Option<Self> {
        let (origin, pointer) = (origin(module, variable)?, module.pointer(variable)?);
        let types = &module.types;
        let kind = Kind::of(types, origin, pointer);
        Some(Self {
            count: descriptor_count(types, pointer.pointee),
            image: types.as_image(types.innermost(pointer.pointee)),
            name: resource_name(module, variable),
            ..Self::new(origin, kind, kind.class_among(classes)?)
        })
    }

    /// One unnamed resource, which is [avoided](Reservation::Avoided).
    pub fn new(origin: Origin, kind: Kind, class: SlotClass) -> Self {
        Self {
            name: Name::default(),
            origin,
            kind,
            class,
            count: Some(1),
            image: None,
            reservation: Reservation::Avoided,
            alias: 0,
            pairing: None,
        }
    }

    /// [Holds](Reservation::Held) the slots that a resource of another stage has needed.
    pub fn holding(placement: &Placement) -> Self {
        Self {
            name: placement.name.clone(),
            count: placement.slots,
            reservation: Reservation::Held,
            alias: placement.alias,
            pairing: placement.pairing,
            ..Self::new(placement.origin, placement.kind, placement.class)
        }
    }

    /// Puts a list in the order that [`run`](super::run) expects: by origin, then by class. Every
    /// stage of a pipeline arrives at the same order, whichever stage's declarations came first.
    pub fn sort(all: &mut [Self]) {
        all.sort_by_key(|one| (one.origin, one.class, one.alias, one.kind));
    }
}
