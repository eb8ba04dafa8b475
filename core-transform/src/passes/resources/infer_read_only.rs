//! Declares the storage buffers and images that nothing writes as read-only.
//!
//! ```text
//! %lights:ptr<storage, Lights> = var            %lights:ptr<storage, Lights, read> = var
//! %1:ptr<storage, f32> = access %lights, 0u  => %1:ptr<storage, f32, read> = access %lights, 0u
//! %2:f32 = load %1                              %2:f32 = load %1
//! ```

use orchil_core_ir::{Access, AddressSpace, Image, ImageUsage, Module, Op, Pointer, Type, ValueId};
use rustc_hash::FxHashSet;

use crate::{Error, ResourceUse, specialize_pointers};

/// Makes a storage buffer or image read-only unless it, or a variable at its binding, is written.
pub fn infer_read_only(module: &mut Module) -> Result<(), Error> {
    // A parameter could not be retyped for one of its arguments alone.
    specialize_pointers(module)?;
    let binding = |module: &Module, variable| module.attributes(variable).binding;
    let writable = module.module_vars().filter(|&it| is_writable(module, it));
    let (written, unwritten): (Vec<_>, Vec<_>) =
        writable.partition(|&variable| ResourceUse::of(module, variable).writes);
    let written: FxHashSet<_> = written.iter().map(|&it| binding(module, it)).collect();
    for variable in unwritten {
        if !written.contains(&binding(module, variable))
            && let Some(values) = derived_values(module, variable)
        {
            values.into_iter().for_each(|value| retype(module, value));
        }
    }
    Ok(())
}

fn is_writable(module: &Module, variable: ValueId) -> bool {
    let types = &module.types;
    module
        .pointer(variable)
        .is_some_and(|pointer| match types[types.innermost(pointer.pointee)] {
            Type::Image(image) => image.usage == ImageUsage::ReadWrite,
            _ => pointer.space == AddressSpace::Storage && pointer.access == Access::ReadWrite,
        })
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

fn retype(module: &mut Module, value: ValueId) {
    let (ty, pointer) = (module.ty(value), module.pointer(value));
    let types = &mut module.types;
    let content = types.innermost(pointer.map_or(ty, |pointer| pointer.pointee));
    let read_only = match (types[content], pointer) {
        (Type::Image(image), _) => {
            let usage = ImageUsage::Read;
            let image = types.intern(Type::Image(Image { usage, ..image }));
            types.with_innermost(ty, image)
        }
        (_, Some(pointer)) => {
            let access = Access::Read;
            types.intern(Type::Pointer(Pointer { access, ..pointer }))
        }
        _ => ty,
    };
    module.set_ty(value, read_only);
}
