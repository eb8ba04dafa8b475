//! Declares storage buffers and images as read-only or as writable, for a host that binds them so.
//!
//! ```text
//! %lights:ptr<storage, Lights> = var            %lights:ptr<storage, Lights, read> = var
//! %1:ptr<storage, f32> = access %lights, 0u  => %1:ptr<storage, f32, read> = access %lights, 0u
//! %2:f32 = load %1                              %2:f32 = load %1
//! ```

use orchil_core_ir::{
    Access, AddressSpace, Binding, Dimension, Image, ImageUsage, Module, Op, Pointer, Type, ValueId,
};
use rustc_hash::FxHashSet;

use crate::{Error, ResourceUse, specialize_pointers};

/// How a storage buffer or image is to be declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StorageAccess {
    /// Read-only, unless it or a variable at its binding is written.
    ReadOnlyIfUnwritten,
    /// Writable, even if the source says that it is not.
    Writable,
}

/// Declares each storage buffer and image as is `wanted` for its binding. `None` leaves it.
pub fn storage_access(
    module: &mut Module,
    wanted: impl Fn(Binding) -> Option<StorageAccess>,
) -> Result<(), Error> {
    // A parameter could not be retyped for one of its arguments alone.
    specialize_pointers(module)?;
    let describe = |variable| {
        let binding = module.attributes(variable).binding?;
        Some((variable, binding, declared_access(module, variable)?))
    };
    let storage: Vec<_> = module.module_vars().filter_map(describe).collect();
    let written = storage.iter().filter(|&&(variable, _, access)| {
        access.can_write() && ResourceUse::of(module, variable).writes
    });
    let written: FxHashSet<Binding> = written.map(|&(_, binding, _)| binding).collect();
    for (variable, binding, declared) in storage {
        let can_write = match (wanted(binding), declared) {
            (Some(StorageAccess::ReadOnlyIfUnwritten), Access::ReadWrite)
                if !written.contains(&binding) =>
            {
                false
            }
            (Some(StorageAccess::Writable), Access::Read) => true,
            _ => continue,
        };
        for value in derived_values(module, variable).unwrap_or_default() {
            retype(module, value, can_write);
        }
    }
    Ok(())
}

/// What may be done with a variable, if it is a storage buffer or image.
fn declared_access(module: &Module, variable: ValueId) -> Option<Access> {
    let (types, pointer) = (&module.types, module.pointer(variable)?);
    match types[types.innermost(pointer.pointee)] {
        Type::Image(image) => match (image.dimension, image.usage) {
            (Dimension::Subpass, _) | (_, ImageUsage::Sampled) => None,
            (_, ImageUsage::Read) => Some(Access::Read),
            (_, ImageUsage::Write) => Some(Access::Write),
            (_, ImageUsage::ReadWrite) => Some(Access::ReadWrite),
        },
        _ => (pointer.space == AddressSpace::Storage).then_some(pointer.access),
    }
}

/// The variable, and the pointers and handles that come from it. `None` if one of them goes where
/// a read-only one may not, such as to an atomic load.
fn derived_values(module: &Module, variable: ValueId) -> Option<Vec<ValueId>> {
    let mut values = vec![variable];
    let mut next = 0;
    while let Some(&value) = values.get(next) {
        next += 1;
        for user in module.uses(value) {
            match module.op(user.inst) {
                Op::Access | Op::Let | Op::Load => {
                    let result = module.result(user.inst);
                    values.extend(result.filter(|&it| !module.types.is_data(module.ty(it))));
                }
                Op::ArrayLength | Op::ImageLoad(_) | Op::ImageSize | Op::ImageSamples => {}
                _ => return None,
            }
        }
    }
    Some(values)
}

fn retype(module: &mut Module, value: ValueId, can_write: bool) {
    let (usage, access) = match can_write {
        true => (ImageUsage::ReadWrite, Access::ReadWrite),
        false => (ImageUsage::Read, Access::Read),
    };
    let (ty, pointer) = (module.ty(value), module.pointer(value));
    let types = &mut module.types;
    let content = types.innermost(pointer.map_or(ty, |pointer| pointer.pointee));
    let retyped = match (types[content], pointer) {
        (Type::Image(image), _) => {
            let image = types.intern(Type::Image(Image { usage, ..image }));
            types.with_innermost(ty, image)
        }
        (_, Some(pointer)) => types.intern(Type::Pointer(Pointer { access, ..pointer })),
        _ => ty,
    };
    module.set_ty(value, retyped);
}
