//! Declares a buffer as plain words if WGSL has no type with its layout, or if the shader writes it
//! and sees it as several types.
//!
//! ```text
//! Data = struct { a:f32 @0, b:vec2<f32> @4 }      =>      Data = struct { words:array<u32> @0 }
//! ```

use orchil_core_ir::{AddressSpace, Module, Scalar};
use orchil_core_transform::{Error, WordArray, buffer_as_words};

use super::buffers;
use super::stored_types::StoredTypes;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    let mut all = buffers(module);
    all.sort_by_key(|&var| module.attributes(var).binding);
    let groups =
        all.chunk_by(|&a, &b| module.attributes(a).binding == module.attributes(b).binding);
    for aliases in groups.collect::<Vec<_>>() {
        let (var, ty) = (aliases[0], module.content_ty(aliases[0]));
        if aliases.len() == 1
            && StoredTypes::of(module, var)
                .plan(&mut module.types, ty)
                .is_some()
        {
            continue;
        }
        let is_bare = |&var: &_| module.types.as_array(module.content_ty(var)).is_some();
        if let Some(var) = aliases.iter().copied().find(is_bare) {
            let feature = "a buffer that is a bare array with this layout";
            return Err(Error::unsupported(feature, "put the array in a struct").at(module, var));
        }
        let form = match module.space(var) {
            Some(AddressSpace::Storage) => WordArray::Words,
            _ => WordArray::Rows(Scalar::U32),
        };
        buffer_as_words(module, aliases, form)?;
    }
    Ok(())
}
