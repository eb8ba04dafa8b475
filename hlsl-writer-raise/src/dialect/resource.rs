//! How a resource is declared: its class of register, and the element type of an image.

use orchil_core_ir::{
    AddressSpace, Array, AttributeFlags, Attributes, Dimension, Image, ImageUsage, Module,
    TexelFormat, Type, ValueId,
};

/// The kind of register that a resource takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RegisterClass {
    /// `b`.
    ConstantBuffer,
    /// `t`.
    ShaderResource,
    /// `u`.
    UnorderedAccess,
    /// `s`.
    Sampler,
}

impl RegisterClass {
    /// The letter before the register's number.
    pub(crate) fn letter(self) -> &'static str {
        match self {
            Self::ConstantBuffer => "b",
            Self::ShaderResource => "t",
            Self::UnorderedAccess => "u",
            Self::Sampler => "s",
        }
    }
}

/// The class of a module-scope variable, if it is a resource.
pub(crate) fn register_class(module: &Module, var: ValueId) -> Option<RegisterClass> {
    let pointer = module.pointer(var)?;
    Some(match pointer.space {
        AddressSpace::Storage if pointer.access.can_write() => RegisterClass::UnorderedAccess,
        AddressSpace::Storage => RegisterClass::ShaderResource,
        space if space.is_buffer() => RegisterClass::ConstantBuffer,
        AddressSpace::Handle => match module.types[module.types.innermost(pointer.pointee)] {
            Type::Sampler(_) => RegisterClass::Sampler,
            Type::Image(image) if image.usage != ImageUsage::Sampled => {
                RegisterClass::UnorderedAccess
            }
            _ => RegisterClass::ShaderResource,
        },
        _ => return None,
    })
}

/// Whether a resource, or any member of it, asks that other invocations see its writes.
pub(crate) fn is_coherent(attributes: &Attributes) -> bool {
    attributes
        .flags
        .intersects(AttributeFlags::COHERENT | AttributeFlags::VOLATILE)
        || attributes.members.iter().any(is_coherent)
}

/// Whether a storage buffer is declared with its element type, and not as bytes.
pub(crate) fn is_structured(module: &Module, var: ValueId) -> bool {
    (module.attributes(var).flags).contains(AttributeFlags::STRUCTURED)
        && module.space(var) == Some(AddressSpace::Storage)
}

/// The array that a structured buffer is.
pub(crate) fn structure_elements(module: &Module, var: ValueId) -> Option<Array> {
    let types = &module.types;
    let block = is_structured(module, var).then(|| types.innermost(module.content_ty(var)))?;
    types.as_array(types.members(block).first()?.ty)
}

/// The stride that the host's view must have, if a variable of a raised module is a structured
/// buffer.
pub fn structure_stride(module: &Module, variable: ValueId) -> Option<u32> {
    structure_elements(module, variable)?.stride
}

/// Whether the methods of a texture take a mip level.
pub(crate) fn has_levels(image: Image) -> bool {
    image.usage == ImageUsage::Sampled
        && image.dimension != Dimension::Buffer
        && !image.multisampled
}

/// The element of a texture. A typed UAV must be declared with its format's channels and range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Texel {
    /// How many channels are declared.
    pub channels: u8,
    /// `unorm`, `snorm` or nothing.
    pub range: Option<&'static str>,
}

impl Texel {
    /// The element of an image.
    pub(crate) fn of(image: Image) -> Self {
        use TexelFormat::*;
        let format = image.format.filter(|_| image.usage != ImageUsage::Sampled);
        let channels = match format {
            _ if image.scalar.bits() == 64 => 1,
            Some(R32f | R16f | R16 | R8 | R16Snorm | R8Snorm) => 1,
            Some(R32i | R16i | R8i | R32ui | R16ui | R8ui) => 1,
            Some(Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm) => 2,
            Some(Rg32i | Rg16i | Rg8i | Rg32ui | Rg16ui | Rg8ui) => 2,
            _ => 4,
        };
        let range = match format.filter(|_| image.scalar.is_float()) {
            Some(Rgba8 | Rgba16 | Rgb10A2 | Rg16 | Rg8 | R16 | R8) => Some("unorm"),
            Some(Rgba8Snorm | Rgba16Snorm | Rg16Snorm | Rg8Snorm | R16Snorm | R8Snorm) => {
                Some("snorm")
            }
            _ => None,
        };
        Self { channels, range }
    }
}
