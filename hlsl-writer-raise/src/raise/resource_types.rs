//! Gives images and storage buffers the types that decide how HLSL declares them.
//!
//! HLSL has no storage cubes, so they become 2D arrays of faces. An image with atomics must have
//! one channel. Options move read-only resources between `t` and `u` registers, and
//! say whether a buffer stays structured.
//!
//! ```text
//! %cube:ptr<handle, image<cube, ..>> = var     %cube:ptr<handle, image<d2, arrayed, ..>> = var
//! %size:vec2<u32> = image_size %1        =>    %2:vec3<u32> = image_size %1
//!                                              %size:vec2<u32> = swizzle xy %2
//! ```

use orchil_core_ir::{
    Access, AddressSpace, AttributeFlags, Builder, Dimension, Image, ImageUsage, InstId, Module,
    Op, Scalar, TexelFormat, Type, ValueId,
};
use orchil_core_transform::{Derived, Error};

use crate::Options;
use crate::dialect::is_structured;

const CUBE_FACES: u32 = 6;

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    let buffers: Vec<_> = module.module_vars_in(AddressSpace::Storage).collect();
    for var in buffers {
        if options.storage_buffers_as_uav {
            make_writable(module, var);
        }
        if !options.structured_buffers && is_structured(module, var) {
            module.attributes_mut(var).flags -= AttributeFlags::STRUCTURED;
        }
    }
    let with_storage_image =
        |var| match module.types[module.types.innermost(module.content_ty(var))] {
            Type::Image(image) if image.usage != ImageUsage::Sampled => Some((var, image)),
            _ => None,
        };
    let handles = module.module_vars_in(AddressSpace::Handle);
    for (var, image) in handles.filter_map(with_storage_image).collect::<Vec<_>>() {
        retype_storage_image(module, var, image, options);
    }
    Ok(())
}

pub(super) fn make_writable(module: &mut Module, var: ValueId) {
    Derived::of(module, var).retype(module, |types, ty| match types.as_pointer(ty) {
        Some(pointer) => types.pointer_with(pointer.space, pointer.pointee, Access::ReadWrite),
        None => ty,
    });
}

fn retype_storage_image(module: &mut Module, var: ValueId, old: Image, options: &Options) {
    let derived = Derived::of(module, var);
    let mut users: Vec<_> = derived.uses.iter().map(|user| user.inst).collect();
    users.sort_unstable();
    let has_atomics = users
        .iter()
        .any(|&user| module.op(user) == Op::TexelPointer);

    let mut new = old;
    if old.dimension == Dimension::Cube {
        new.dimension = Dimension::D2;
        new.arrayed = true;
    }
    if has_atomics {
        new.format = old.format.or(match old.scalar {
            Scalar::I32 => Some(TexelFormat::R32i),
            Scalar::U32 => Some(TexelFormat::R32ui),
            Scalar::F32 => Some(TexelFormat::R32f),
            _ => None,
        });
    } else if options.read_only_images_as_srv && old.usage == ImageUsage::Read {
        new.usage = ImageUsage::Sampled;
        new.format = None;
    }
    derived.retype_images(module, new);
    for user in users {
        if old.dimension == Dimension::Cube && module.op(user) == Op::ImageSize {
            count_cubes(module, user, old.arrayed);
        }
    }
}

/// Turns the size of an array of faces into that of a cube, or of an array of cubes.
fn count_cubes(module: &mut Module, query: InstId, is_arrayed: bool) {
    let operands = module.operands_vec(query);
    let mut b = Builder::replacing(module, query);
    let faces = b.op(Op::ImageSize, &operands);
    let mut size = b.swizzle(faces, &[0, 1]);
    if is_arrayed {
        let layers = b.swizzle(faces, &[2]);
        let cubes = b.div(layers, CUBE_FACES);
        size = b.construct(b.ty(faces), &[size, cubes]);
    }
    module.replace_inst(query, size);
}
