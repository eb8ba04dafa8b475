//! Finds the extensions and the lowest version that a raised module needs, and refuses what the
//! chosen version lacks. It changes nothing.

mod interface;
mod operations;
mod resources;

use orchil_core_ir::{
    AddressSpace, Culprit, InstFlags, Module, Opcode, Scalar, SideTable, Stage, Type, TypeId,
};
use orchil_core_transform::Error;

use super::needs::Needs;
use super::only_entry_point;
use crate::dialect::features as has;
use crate::{LanguageOptions, Report};

/// Refuses, before any pass works on it, what no version can take.
pub(super) fn check_source(module: &Module) -> Result<(), Error> {
    let (function, entry) = only_entry_point(module)?;
    if entry.stage.is_ray_tracing() || matches!(entry.stage, Stage::Task | Stage::Mesh) {
        let feature = format!("a {} shader in GLSL", entry.stage);
        return Err(Error::unsupported(feature, "OpenGL has no such stage").at(module, function));
    }
    if let Some(&open) = module.find_codes(&[Opcode::Override]).first() {
        let advice = "GLSL has none, so run `specialize` first";
        return Err(Error::unsupported("an open specialization constant", advice).at(module, open));
    }
    if let Some(&query) = module.find_codes(&[Opcode::RayQueryInitialize]).first() {
        let advice = "OpenGL has no ray tracing";
        return Err(Error::unsupported("a ray query in GLSL", advice).at(module, query));
    }
    Ok(())
}

pub(super) fn run(
    module: &Module,
    options: &LanguageOptions,
    report: &mut Report,
) -> Result<(), Error> {
    let mut needs = Needs::new(module, options.version);
    let (function, entry) = only_entry_point(module)?;
    interface::check_stage(&mut needs, function, entry, options)?;
    for var in module.module_vars() {
        match module.space(var) {
            Some(space @ (AddressSpace::Input | AddressSpace::Output)) => {
                interface::check_variable(&mut needs, entry.stage, var, space, options)?;
            }
            Some(AddressSpace::Handle) => resources::check_image(&mut needs, var)?,
            Some(AddressSpace::Storage) => needs.require(&has::STORAGE_BUFFERS, var)?,
            _ => {}
        }
    }
    check_types(&mut needs)?;
    // In the versions that lack these two, the flags have gone by now, with a warning.
    if let Some(var) = super::shader_io::invariant_varyings(module, entry.stage).next() {
        needs.require(&has::UNMATCHED_INVARIANCE, var)?;
    }
    if let Some(&exact) = module.find_flagged(InstFlags::PRECISE).first() {
        needs.require(&has::PRECISE, exact)?;
    }
    operations::check(&mut needs, function, entry.stage)?;
    needs.finish(report)
}

fn check_types(needs: &mut Needs<'_>) -> Result<(), Error> {
    const WIDE: &[Scalar] = &[Scalar::F64, Scalar::I64, Scalar::U64];
    let (module, types) = (needs.module, &needs.module.types);
    let is_nested =
        |ty| (types.as_array(ty)).is_some_and(|it| types.as_array(it.element).is_some());
    let may_be_wide = module.may_compute_with(WIDE) || types.holds_any(WIDE);
    if !may_be_wide && !types.declared_ids().any(is_nested) {
        return Ok(());
    }
    let mut is_used = SideTable::<TypeId, bool>::with_len(types.count());
    module.mark_value_types(&mut is_used);
    types.mark_parts(&mut is_used);
    for ty in types.ids().filter(|&ty| is_used[ty]) {
        let feature = match (types[ty], types.scalar(ty)) {
            (Type::Array(_), _) if is_nested(ty) && !is_distance_of_each_vertex(module, ty) => {
                &has::ARRAYS_OF_ARRAYS
            }
            (_, Some(Scalar::F64)) => &has::DOUBLES,
            (_, Some(Scalar::I64 | Scalar::U64)) => &has::LONG_INTEGERS,
            _ => continue,
        };
        needs.require(feature, Culprit::Type(ty))?;
    }
    Ok(())
}

/// Clip and cull distances are members of `gl_in` and `gl_out`, where they are no array of arrays.
fn is_distance_of_each_vertex(module: &Module, ty: TypeId) -> bool {
    let mut holders = module.values_of(|it| {
        it == ty || (module.types.as_pointer(it)).is_some_and(|pointer| pointer.pointee == ty)
    });
    let is_builtin = |value| module.attributes(value).builtin.is_some();
    holders.next().is_some_and(is_builtin) && holders.all(is_builtin)
}
