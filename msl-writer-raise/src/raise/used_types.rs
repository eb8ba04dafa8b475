//! The types that a module still uses. Its table of types also holds those of dead code.

use orchil_core_ir::{Blame, Module, SideTable, TypeId, ValueId, ValueKind};
use orchil_core_transform::Error;

/// Calls `visit` for each type that a live value has or holds, and says whether it is in a buffer.
pub(super) fn each_used_type(
    module: &Module,
    mut visit: impl FnMut(TypeId, bool) -> Result<(), Error>,
) -> Result<(), Error> {
    let types = &module.types;
    // `Some` for the used types, with whether they are in a buffer.
    let mut uses = SideTable::<TypeId, Option<bool>>::with_len(types.count());
    let is_live = |&value: &ValueId| match module.kind(value) {
        ValueKind::Dead => false,
        ValueKind::Constant => module.is_used(value),
        _ => true,
    };
    for value in module.value_ids().filter(is_live) {
        uses[module.ty(value)] = Some(false);
    }
    for ty in types.ids().rev() {
        if let Some(is_in_buffer) = uses[ty] {
            visit(ty, is_in_buffer).at(module, ty)?;
            let leads_into_buffer = types.as_pointer(ty).is_some_and(|it| it.space.is_buffer());
            for part in types.parts(ty) {
                uses[part] = uses[part].max(Some(is_in_buffer || leads_into_buffer));
            }
        }
    }
    Ok(())
}
