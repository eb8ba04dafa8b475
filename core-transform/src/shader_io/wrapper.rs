//! What every function that wraps an entry point needs.

use orchil_core_ir::{
    Attributes, Builder, FunctionId, Member, Module, Op, Opcode, TypeId, ValueId, join_name,
};

use smallvec::SmallVec;

use super::Io;

/// An empty function with the name of an entry point, which is to take its place.
pub fn add_wrapper(module: &mut Module, entry_point: FunctionId) -> FunctionId {
    let wrapper = module.add_function(module[entry_point].name.clone(), TypeId::VOID);
    module.set_function_location(wrapper, module.function_location(entry_point));
    wrapper
}

/// Makes `wrapper` the entry point, and `inner` the plain function `<name>_inner`, without
/// attributes.
pub fn hand_over(module: &mut Module, inner: FunctionId, wrapper: FunctionId) {
    let mut entry_point = module[inner].entry_point.take();
    if let Some(entry_point) = &mut entry_point {
        entry_point.output = Attributes::default();
    }
    module[wrapper].entry_point = entry_point;
    let name = join_name(&[&module[wrapper].name, "_inner"]);
    let source_name = std::mem::replace(&mut module[inner].name, name);
    module[inner].source_name.get_or_insert(source_name);
    for index in 0..module.params(inner).len() {
        module.clear_attributes(module.params(inner)[index]);
    }
}

/// Gives `function` a parameter like `original`: of its type, name and attributes.
pub fn copy_parameter(module: &mut Module, function: FunctionId, original: ValueId) -> ValueId {
    let param = module.add_param(function, module.ty(original));
    module.copy_name(original, param);
    if !module.attributes(original).is_empty() {
        module.set_attributes(param, module.attributes(original).clone());
    }
    param
}

/// Ends an entry point by returning these outputs: one directly, several as an unnamed struct.
pub fn return_outputs(b: &mut Builder<'_>, function: FunctionId, outputs: Vec<(Io, ValueId)>) {
    let mut members = Vec::with_capacity(outputs.len());
    let mut attributes = Vec::with_capacity(outputs.len());
    let mut values = SmallVec::<[ValueId; 8]>::new();
    for (io, value) in outputs {
        members.push(Member::new(io.name, b.ty(value)));
        attributes.push(io.attributes);
        values.push(value);
    }
    let (value, attributes) = match values[..] {
        [] => (None, Attributes::default()),
        [only] => (Some(only), attributes.swap_remove(0)),
        _ => {
            let ty = b.module.types.structure(None, members);
            let value = b.construct(ty, &values);
            (Some(value), Attributes::of_members(attributes))
        }
    };
    b.ret(value);
    b.module[function].return_type = value.map_or(TypeId::VOID, |value| b.ty(value));
    if let Some(entry_point) = &mut b.module[function].entry_point {
        entry_point.output = attributes;
    }
}

/// Whether a function has the form of a wrapper already, as a reader leaves one: it calls another,
/// and returns only at its end. It is not wrapped a second time.
pub(super) fn is_wrapper(module: &Module, function: FunctionId) -> bool {
    if !module.has(Opcode::Call) {
        return false;
    }
    let (body, mut calls) = (module[function].body(), false);
    let first_return = module.walk(body).find(|&inst| {
        calls |= matches!(module.op(inst), Op::Call(_));
        module.op(inst) == Op::Return
    });
    calls && first_return == module.last_inst(body)
}

/// Moves the body of `inner` to the builder's position and destroys the function. A final
/// return is dropped, and its value given.
pub(super) fn merge(
    b: &mut Builder<'_>,
    inner: FunctionId,
    arguments: &[ValueId],
) -> Option<ValueId> {
    for (index, &argument) in arguments.iter().enumerate() {
        let param = b.module.params(inner)[index];
        b.module.replace_all_uses(param, argument);
    }
    let body = b.module[inner].body();
    let ret = (b.module.last_inst(body)).filter(|&last| b.module.op(last) == Op::Return);
    let result = ret.and_then(|ret| b.module.operands(ret).first().copied());
    if let Some(first) = b.module.first_inst(body) {
        b.module.move_run(first, ret, b.position);
    }
    b.module.destroy_function(inner);
    result
}

/// Destroys the constructions that `part_of` has made unnecessary.
pub(super) fn drop_unused_constructs(module: &mut Module, wrapper: FunctionId) {
    let mut next = module.last_inst(module[wrapper].body());
    while let Some(inst) = next {
        next = module.previous_inst(inst);
        let is_unused = module.result(inst).is_some_and(|one| !module.is_used(one));
        if is_unused && module.op(inst) == Op::Construct {
            module.destroy(inst);
        }
    }
}
