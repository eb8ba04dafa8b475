//! Keeps private variables that are never written at program scope, so that no thread copies them.
//!
//! Metal's matrices have no `constexpr` constructor, so a table holds arrays of their columns.
//!
//! ```text
//! %m:ptr<private, mat2x2<f32>> = var …      %m:ptr<private, array<vec2<f32>, 2>> = var … [@msl.constant(1)]
//! %v = load %m                              %v = construct (load (access %m, 0u)), (load (access %m, 1u))
//! ```

use orchil_core_ir::{
    AddressSpace, Constant, Major, Module, Scalar, SideTable, TypeId, Types, ValueId,
};
use orchil_core_transform::{Error, is_constant_table};

use super::pointers::variables_in;
use super::retyping::retype;
use super::stored_types::{Form, StoredId, StoredTypes};
use crate::dialect::CONSTANT;
use crate::{Options, Workaround};

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    let mut tables = variables_in(module, |space| space == AddressSpace::Private);
    tables.retain(|&var| is_constant_table(module, var));
    if options.works_around(Workaround::HalfTables) {
        tables.retain(|&var| !holds_halves(&module.types, module.content_ty(var)));
    }
    retype(module, &tables, by_columns)?;
    let mut converted = SideTable::new();
    for var in tables {
        module.attributes_mut(var).set_dialect_value(&CONSTANT, 1);
        if let Some(declaration) = module.def(var) {
            let (initial, ty) = (module.operand(declaration, 0), module.content_ty(var));
            let initial = convert(module, initial, ty, &mut converted);
            module.set_operand(declaration, 0, initial);
        }
    }
    Ok(())
}

fn holds_halves(types: &Types, ty: TypeId) -> bool {
    let mut is_held = SideTable::<TypeId, bool>::new();
    is_held[ty] = true;
    types.mark_parts(&mut is_held);
    (types.ids()).any(|part| is_held[part] && types.scalar(part) == Some(Scalar::F16))
}

fn by_columns(stored: &mut StoredTypes, types: &mut Types, ty: TypeId) -> StoredId {
    let Some(matrix) = types.as_matrix(ty) else {
        return stored.add_plain(ty, Form::Natural);
    };
    let column = TypeId::vector(matrix.scalar, matrix.rows);
    let form = Form::Lines {
        line: stored.add_plain(column, Form::Natural),
        major: Major::Column,
        is_matrix: false,
    };
    stored.add_plain(types.array(column, matrix.columns.into()), form)
}

/// The constant of type `ty` that has the same scalars.
fn convert(
    module: &mut Module,
    constant: ValueId,
    ty: TypeId,
    converted: &mut SideTable<ValueId, Option<ValueId>>,
) -> ValueId {
    if module.ty(constant) == ty {
        return constant;
    }
    if let Some(known) = converted[constant] {
        return known;
    }
    let Some(Constant::Composite(parts)) = module.constant(constant) else {
        return module.zero(ty);
    };
    let mut parts = parts.to_vec();
    for (index, part) in (0..).zip(&mut parts) {
        let part_ty = module.types.element(ty, index).unwrap_or(ty);
        *part = convert(module, *part, part_ty, converted);
    }
    converted[constant] = module.composite_constant(ty, &parts);
    converted[constant].unwrap_or(constant)
}
