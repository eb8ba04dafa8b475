//! The rules that can break when a type is replaced throughout a valid module.

use orchil_core_ir::{Module, Op, SideTable, TypeId, ValueId};

use crate::types::TypeChecker;
use crate::{Fault, interface, variables};

/// Whether the values of the types `new` keep those rules.
pub(crate) fn is_valid(module: &Module, new: &[TypeId]) -> bool {
    let Ok(mut types) = TypeChecker::new(module) else {
        return false;
    };
    let mut is_new = SideTable::<TypeId, bool>::with_len(module.types.count());
    new.iter().for_each(|&ty| is_new[ty] = true);
    let mut returned = module.functions().map(|it| module[it].return_type);
    let mut values = module.values_of(|ty| is_new[ty]);
    returned.all(|ty| !is_new[ty] || types.data(ty).is_ok())
        && values.all(|it| value(module, it, &mut types).is_ok())
        && interface::check(module).is_ok()
}

fn value(module: &Module, value: ValueId, types: &mut TypeChecker) -> Result<(), Fault> {
    types.value(module.ty(value))?;
    for user in module.uses(value) {
        module.check(user.inst)?;
    }
    let Some(inst) = module.def(value) else {
        return Ok(());
    };
    module.check(inst)?;
    match module.op(inst) {
        Op::Var if module.is_module_scope(value) => variables::module_scope(module, inst, types),
        Op::Var => variables::local(module, inst, types),
        Op::Dereference(_) => variables::dereferenced(module, inst, types),
        _ => Ok(()),
    }
}
