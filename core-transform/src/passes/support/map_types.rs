//! Replaces types throughout a module.

use half::f16;
use orchil_core_ir::{Constant, Module, Scalar, SideTable, TypeId, Types, ValueId};

type Replacements = SideTable<TypeId, Option<TypeId>>;

/// Gives every value and function the type that `replace` makes of its own. `replace` sees each
/// type once, with its parts already replaced. An integer or half constant keeps its number.
/// Returns the new types.
pub(crate) fn map_types(
    module: &mut Module,
    replace: impl Fn(&mut Types, TypeId) -> TypeId,
) -> Vec<TypeId> {
    let types = &mut module.types;
    let mut replacements = Replacements::new();
    for old in types.ids() {
        let mut new = old;
        if types.parts(old).any(|part| replacements[part].is_some()) {
            new = types.map_parts(old, |_, part| replacements[part].unwrap_or(part));
        }
        new = replace(types, new);
        replacements[old] = (new != old).then_some(new);
    }
    for function in module.functions().collect::<Vec<_>>() {
        let ty = &mut module[function].return_type;
        *ty = replacements[*ty].unwrap_or(*ty);
    }
    retype_values(module, &replacements);
    module
        .types
        .ids()
        .filter_map(|old| replacements[old])
        .collect()
}

fn retype_values(module: &mut Module, replacements: &Replacements) {
    // A constant has a higher id than its parts, so they have been replaced before it.
    let mut constants = SideTable::<ValueId, Option<ValueId>>::new();
    for value in module.value_ids() {
        let Some(ty) = replacements[module.ty(value)] else {
            continue;
        };
        let replacement = match module.constant(value) {
            None => {
                module.set_ty(value, ty);
                continue;
            }
            Some(Constant::Composite(parts)) => {
                let parts = parts.iter().map(|&part| constants[part].unwrap_or(part));
                let parts: Vec<ValueId> = parts.collect();
                module.composite_constant(ty, &parts)
            }
            Some(Constant::Scalar(bits)) if module.ty(value) == TypeId::of(Scalar::F16) => {
                Some(module.number(ty, f16::from_bits(bits as u16).into()))
            }
            Some(Constant::Scalar(bits)) => {
                let signed = module.ty(value).as_scalar().filter(|old| old.is_signed());
                let bits = signed.map_or(bits, |old| old.sign_extend(bits) as u64);
                Some(module.splat_bits(ty, bits))
            }
            Some(Constant::Zero) => Some(module.zero(ty)),
        };
        constants[value] = replacement;
        module.replace_all_uses(value, replacement.unwrap_or(value));
    }
}
