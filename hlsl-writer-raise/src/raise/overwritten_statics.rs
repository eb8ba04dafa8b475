//! Keeps the initial value of a struct or an array at module scope until it is written.
//!
//! If the only write to it copies a constant, DXC 1.8 takes it for that constant from the start.
//! It leaves one alone that is written twice, so the store is repeated.
//!
//! ```text
//! %mode:ptr<private, Mode> = var Mode(0u)
//! store %mode, Mode(6u)                     =>      store %mode, Mode(6u)
//!                                                   store %mode, Mode(6u)
//! ```

use std::collections::BTreeMap;

use orchil_core_ir::{AddressSpace, Builder, InstId, Module, Op, ValueId};
use orchil_core_transform::Error;

use super::overwritten_copies::{Path, is_aggregate, members_to};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_initialized = |&var: &ValueId| {
        is_aggregate(&module.types, module.content_ty(var))
            && module
                .def(var)
                .is_some_and(|it| !module.operands(it).is_empty())
    };
    let variables = module
        .module_vars_in(AddressSpace::Private)
        .filter(is_initialized);
    let stores: Vec<_> = variables.flat_map(|var| only_stores(module, var)).collect();
    for store in stores {
        let (pointer, value) = (module.operand(store, 0), module.operand(store, 1));
        Builder::before(module, store).store(pointer, value);
    }
    Ok(())
}

/// The stores of a struct or an array to a place in `var` that no other store writes whole.
fn only_stores(module: &Module, var: ValueId) -> impl Iterator<Item = InstId> {
    let mut stores = BTreeMap::<Path, Option<InstId>>::new();
    for user in module.final_uses(var).map(|user| user.inst) {
        if module.op(user) == Op::Store
            && is_aggregate(&module.types, module.ty(module.operand(user, 1)))
            && let (path, true) = members_to(module, module.operand(user, 0))
        {
            stores
                .entry(path)
                .and_modify(|only| *only = None)
                .or_insert(Some(user));
        }
    }
    stores.into_values().flatten()
}
