//! Variables, buffers and textures, all as bytes.

use std::collections::BTreeMap;

use orchil_core_ir::eval::{Lanes, Reference, Value};
use orchil_core_ir::{Array, Scalar, Supplied, Type, TypeId};
use smallvec::SmallVec;

use crate::layout::{Layouts, flatten, see_through};
use crate::{Error, Inputs, Resource, Texture};

/// The most bytes that the variables and values of one workgroup may take.
const MAX_BYTES: u64 = 1 << 28;

/// What memory holds before anything is stored. Zero would hide a lost initial value.
const JUNK: u8 = 0xcd;

/// The object that all addresses lead into, as into an array of buffers.
const ADDRESSED: usize = 0;

enum Object {
    Variable {
        bytes: Vec<u8>,
        is_stored: Vec<bool>,
    },
    Buffer(Resource),
    Texture(Resource),
}

/// The bytes behind a pointer.
struct Bytes<'m> {
    content: &'m mut [u8],
    /// Empty where all bytes hold values.
    is_stored: &'m mut [bool],
}

pub(crate) struct Memory<'t> {
    pub(crate) layouts: Layouts<'t>,
    pub(crate) buffers: BTreeMap<Resource, Vec<u8>>,
    pub(crate) textures: BTreeMap<Resource, Texture>,
    /// Set by anything whose result the IR leaves open. The caller resets it.
    pub(crate) was_undefined: bool,
    /// The resource that the last failed access lacked.
    pub(crate) unbound: Option<Resource>,
    objects: Vec<Object>,
    bytes_in_use: u64,
}

fn span(offset: u64, scalar: Scalar) -> std::ops::Range<usize> {
    let start = usize::try_from(offset).unwrap_or(usize::MAX);
    start..start.saturating_add(scalar.bytes() as usize)
}

pub(crate) fn read_bits(bytes: &[u8], offset: u64, scalar: Scalar) -> Option<u64> {
    let bytes = bytes.get(span(offset, scalar))?.iter();
    Some(bytes.rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
}

pub(crate) fn write_bits(bytes: &mut [u8], offset: u64, scalar: Scalar, bits: u64) -> Option<()> {
    let bytes = bytes.get_mut(span(offset, scalar))?;
    bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
    Some(())
}

impl<'t> Memory<'t> {
    pub(crate) fn new(layouts: Layouts<'t>, inputs: &Inputs) -> Self {
        Self {
            layouts,
            buffers: inputs.buffers.clone(),
            textures: inputs.textures.clone(),
            was_undefined: false,
            unbound: None,
            objects: vec![Object::Buffer(Resource::Supplied(Supplied::AddressTable))],
            bytes_in_use: 0,
        }
    }

    /// Ends the life of every variable. Resources keep their content.
    pub(crate) fn clear(&mut self) {
        self.objects.truncate(ADDRESSED + 1);
        self.bytes_in_use = 0;
    }

    pub(crate) fn charge(&mut self, bytes: u64) -> Result<(), Error> {
        self.bytes_in_use = self.bytes_in_use.saturating_add(bytes);
        match self.bytes_in_use <= MAX_BYTES {
            true => Ok(()),
            false => Err(Error::OutOfMemory(MAX_BYTES)),
        }
    }

    fn add(&mut self, object: Object, ty: TypeId) -> Reference {
        self.objects.push(object);
        Reference::new(self.objects.len() - 1, ty)
    }

    pub(crate) fn allocate(&mut self, ty: TypeId) -> Result<Reference, Error> {
        let size = self.layouts.size(ty);
        self.charge(size.saturating_mul(2))?;
        let variable = Object::Variable {
            bytes: vec![JUNK; size as usize],
            is_stored: vec![false; size as usize],
        };
        Ok(self.add(variable, ty))
    }

    /// Makes a variable as it was when it was new.
    pub(crate) fn forget(&mut self, variable: Reference) {
        if let Some(Object::Variable { bytes, is_stored }) = self.objects.get_mut(variable.object) {
            bytes.fill(JUNK);
            is_stored.fill(false);
        }
    }

    pub(crate) fn bind(&mut self, resource: Resource, ty: TypeId) -> Reference {
        let types = self.layouts.types;
        match types.as_image(types.innermost(ty)) {
            Some(_) => self.add(Object::Texture(resource), ty),
            None => self.add(Object::Buffer(resource), ty),
        }
    }

    /// A pointer to a `pointee` at an address, which should be a multiple of `alignment`.
    pub(crate) fn dereference(
        &mut self,
        address: Lanes,
        alignment: u32,
        pointee: TypeId,
    ) -> Reference {
        self.was_undefined |= !address.bits(0).is_multiple_of(alignment.into());
        let mut buffer = Reference::new(ADDRESSED, pointee);
        buffer.element = address.bits(1) as u32;
        buffer.view(address.bits(0), pointee)
    }

    pub(crate) fn is_resource(&self, pointer: Reference) -> bool {
        !matches!(
            self.objects.get(pointer.object),
            Some(Object::Variable { .. })
        )
    }

    pub(crate) fn texture(&mut self, image: Reference) -> Option<&Texture> {
        let Object::Texture(resource) = self.objects.get(image.object)? else {
            return None;
        };
        let resource = resource.with_element(image.element);
        let texture = self.textures.get(&resource);
        self.unbound = texture.is_none().then_some(resource);
        texture
    }

    /// Runs `access` on the bytes behind a pointer.
    fn with_bytes<T>(
        &mut self,
        pointer: Reference,
        access: impl FnOnce(&Layouts<'_>, Bytes<'_>) -> Option<T>,
    ) -> Option<T> {
        let (resource, content) = match self.objects.get_mut(pointer.object)? {
            Object::Variable { bytes, is_stored } => {
                let content = &mut bytes[..];
                return access(&self.layouts, Bytes { content, is_stored });
            }
            Object::Buffer(resource) => {
                let resource = resource.with_element(pointer.element);
                (
                    resource,
                    self.buffers.get_mut(&resource).map(|it| &mut it[..]),
                )
            }
            Object::Texture(resource) => {
                let resource = resource.with_element(pointer.element);
                (
                    resource,
                    self.textures.get_mut(&resource).map(Texture::bytes_mut),
                )
            }
        };
        self.unbound = content.is_none().then_some(resource);
        let (content, is_stored) = (content?, &mut [][..]);
        access(&self.layouts, Bytes { content, is_stored })
    }

    pub(crate) fn object_size(&mut self, pointer: Reference) -> Option<u32> {
        self.with_bytes(pointer, |_, bytes| bytes.content.len().try_into().ok())
    }

    /// Whether an array is one of descriptors. A missing stride does not prove that, since a dialect
    /// may view a buffer's numbers as an array without one.
    fn holds_descriptors(&self, array: Array) -> bool {
        let types = self.layouts.types;
        array.stride.is_none()
            && types
                .scalar(see_through(types, types.innermost(array.element)))
                .is_none()
    }

    /// A pointer to a part. An index out of range selects the nearest part.
    pub(crate) fn access(&mut self, whole: Reference, index: i128) -> Option<Reference> {
        let count = self.layouts.count(whole.ty).unwrap_or(u32::MAX);
        let nearest = index.clamp(0, count.saturating_sub(1).into()) as u32;
        self.was_undefined |= i128::from(nearest) != index;
        match self.layouts.types[whole.ty] {
            Type::Array(array) if self.is_resource(whole) && self.holds_descriptors(array) => {
                let mut descriptor = whole.view(0, array.element);
                descriptor.element = whole.element.wrapping_mul(count).wrapping_add(nearest);
                Some(descriptor)
            }
            _ => self.layouts.step(whole, nearest),
        }
    }

    /// What lies past the end of a buffer reads as zero.
    pub(crate) fn load(&mut self, pointer: Reference) -> Option<Value> {
        let mut is_defined = true;
        let value = self.with_bytes(pointer, |layouts, bytes| {
            layouts.gather(pointer, &mut |offset, scalar| {
                let bits = read_bits(bytes.content, offset, scalar);
                let is_stored = bytes.is_stored.get(span(offset, scalar).start);
                is_defined &= bits.is_some() && is_stored != Some(&false);
                bits.unwrap_or(0)
            })
        });
        self.was_undefined |= !is_defined;
        value
    }

    /// The bits of each scalar of a variable, if they have been stored.
    pub(crate) fn stored_scalars(&mut self, variable: Reference) -> Vec<Option<u64>> {
        let mut scalars = Vec::new();
        self.with_bytes(variable, |layouts, bytes| {
            layouts.gather(variable, &mut |offset, scalar| {
                let is_stored = bytes.is_stored.get(span(offset, scalar).start) == Some(&true);
                scalars.push(read_bits(bytes.content, offset, scalar).filter(|_| is_stored));
                0
            })
        });
        scalars
    }

    /// What would lie past the end of a buffer is dropped.
    pub(crate) fn store(&mut self, pointer: Reference, value: &Value) -> Option<()> {
        let mut scalars = SmallVec::<[u64; 16]>::new();
        flatten(value, &mut scalars);
        let (mut scalars, mut is_defined) = (scalars.into_iter(), true);
        self.with_bytes(pointer, |layouts, bytes| {
            layouts.gather(pointer, &mut |offset, scalar| {
                let bits = scalars.next().unwrap_or(0);
                is_defined &= write_bits(bytes.content, offset, scalar, bits).is_some();
                if let Some(is_stored) = bytes.is_stored.get_mut(span(offset, scalar)) {
                    is_stored.fill(true);
                }
                bits
            })
        })?;
        self.was_undefined |= !is_defined;
        Some(())
    }
}
