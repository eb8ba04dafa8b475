//! Picks from an array of resources with a `switch`, where the version takes only constant indices
//! or the index may differ between invocations.
//!
//! ```text
//! %1 = load (access %maps, %i)     =>     switch %i { [0]: … (access %maps, 0u) …  [default]: … }
//! ```

use orchil_core_ir::{AddressSpace, ImageUsage, InstFlags, Module, ValueId};
use orchil_core_transform::{Error, constant_resource_indices, dead_code};

use crate::Version;
use crate::dialect::features::{STORAGE_RESOURCE_INDICES, UNIFORM_RESOURCE_INDICES};

pub(super) fn run(module: &mut Module, version: Version) -> Result<(), Error> {
    let needs_constants = |&var: &ValueId| {
        let ty = module.content_ty(var);
        let image = module.types.as_image(module.types.innermost(ty));
        let feature = match module.space(var) {
            _ if module.types.as_array(ty).is_none() => return false,
            Some(AddressSpace::Uniform) => &UNIFORM_RESOURCE_INDICES,
            _ if image.is_some_and(|it| it.usage == ImageUsage::Sampled) => {
                &UNIFORM_RESOURCE_INDICES
            }
            Some(AddressSpace::Storage | AddressSpace::Handle) => &STORAGE_RESOURCE_INDICES,
            _ => return false,
        };
        !version.has(feature) || module.may_have(InstFlags::NON_UNIFORM)
    };
    let arrays: Vec<ValueId> = module.module_vars().filter(needs_constants).collect();
    if arrays.is_empty() {
        return Ok(());
    }
    constant_resource_indices(module, &arrays)?;
    dead_code(module)
}
