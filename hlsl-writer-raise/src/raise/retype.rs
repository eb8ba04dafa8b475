//! Changes the type of a resource, and of all that is made from it.

use orchil_core_ir::{Image, InstId, Module, Op, Type, TypeId, ValueId};

/// The variable, and the pointers and handles that come from it.
pub(super) fn derived_values(module: &Module, var: ValueId) -> Vec<ValueId> {
    let mut values = vec![var];
    let mut next = 0;
    while let Some(&value) = values.get(next) {
        let users = module.uses(value).map(|used| used.inst);
        let passes_on = |&user: &InstId| matches!(module.op(user), Op::Access | Op::Let | Op::Load);
        let results = users
            .filter(passes_on)
            .filter_map(|user| module.result(user));
        values.extend(results.filter(|&result| !module.types.is_data(module.ty(result))));
        next += 1;
    }
    values
}

/// Changes the type of the resource, or of each resource in the array, that a value stands for.
pub(super) fn set_resource_type(module: &mut Module, value: ValueId, resource: TypeId) {
    let old = module.ty(value);
    let new = module.types.with_innermost(old, resource);
    module.set_ty(value, new);
}

/// Changes the type of an image variable and of all that comes from it.
pub(super) fn set_image_type(module: &mut Module, var: ValueId, image: Image) {
    let resource = module.types.intern(Type::Image(image));
    for value in derived_values(module, var) {
        set_resource_type(module, value, resource);
    }
}
