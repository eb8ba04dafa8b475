//! Finds out whether a module uses cooperative matrices.

use orchil_core_ir::{Module, SideTable, TypeId, ValueId};

/// A value in use that is, holds or points to a cooperative matrix.
pub fn find_cooperative_matrix(module: &Module) -> Option<ValueId> {
    let types = &module.types;
    types
        .declared_ids()
        .find_map(|ty| types.as_cooperative(ty))?;
    let mut holds = SideTable::<TypeId, bool>::with_len(types.count());
    for ty in types.declared_ids() {
        holds[ty] = types.as_cooperative(ty).is_some() || types.parts(ty).any(|part| holds[part]);
    }
    let values = module.values_of(|ty| holds[ty]);
    let in_use = values.filter(|&value| !module.is_module_scope(value) || module.is_used(value));
    // A constant has no place in the source, so it says least in an error.
    in_use.min_by_key(|&value| module.is_constant(value))
}
