//! The types that a module still uses. Its table of types also holds those of dead code.

use orchil_core_ir::{Blame, Module, Scalar, SideTable, TypeId};
use orchil_core_transform::Error;

const LONG_SCALARS: &[Scalar] = &[Scalar::I64, Scalar::U64, Scalar::F64];

/// Calls `visit` for each type that a live value has or holds and that `classify` knows something
/// about, given whether it is in a buffer. Of the numbers, it may know only those of 64 bits.
pub(super) fn each_used_type<Finding>(
    module: &Module,
    classify: impl Fn(TypeId, bool) -> Option<Finding>,
    mut visit: impl FnMut(TypeId, Finding) -> Result<(), Error>,
) -> Result<(), Error> {
    let types = &module.types;
    let has_long = module.may_compute_with(LONG_SCALARS) || types.holds_any(LONG_SCALARS);
    if !has_long && !types.declared_ids().any(|ty| classify(ty, true).is_some()) {
        return Ok(());
    }
    // `Some` for the used types, with whether they are in a buffer.
    let mut uses = SideTable::<TypeId, Option<bool>>::with_len(types.count());
    for value in module.values_of(|_| true) {
        uses[module.ty(value)] = Some(false);
    }
    for ty in types.ids().rev() {
        if let Some(is_in_buffer) = uses[ty] {
            if let Some(finding) = classify(ty, is_in_buffer) {
                visit(ty, finding).at(module, ty)?;
            }
            let leads_into_buffer = types.as_pointer(ty).is_some_and(|it| it.space.is_buffer());
            for part in types.parts(ty) {
                uses[part] = uses[part].max(Some(is_in_buffer || leads_into_buffer));
            }
        }
    }
    Ok(())
}
