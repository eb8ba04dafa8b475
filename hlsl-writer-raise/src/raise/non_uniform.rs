//! Marks the indices into descriptor arrays that may differ between invocations.
//!
//! SPIR-V may decorate the index, the pointer, the loaded handle or the sampled image. HLSL wants
//! the index alone, so this runs before passes that rebuild the others.
//!
//! ```text
//! %1 = access %textures, %i                 %1 = hlsl.NonUniformResourceIndex %i
//! %2 = load %1 [non_uniform]          =>    %2 = access %textures, %1
//!                                           %3 = load %2
//! ```

use orchil_core_ir::{
    Builder, InstFlags, InstId, Module, Op, Opcode, Position, SideTable, ValueId,
};
use orchil_core_transform::Error;

use crate::dialect::{NON_UNIFORM_RESOURCE_INDEX, call, register_class};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_descriptor_array = |&var: &ValueId| {
        let array = module.types.as_array(module.content_ty(var));
        array.is_some() && register_class(module, var).is_some()
    };
    if !module.may_have(InstFlags::NON_UNIFORM)
        || !module.module_vars().any(|var| is_descriptor_array(&var))
    {
        return Ok(());
    }
    let varies = varying_resources(module);
    for access in module.find_codes(&[Opcode::Access]) {
        let is_marked = module.result(access).is_some_and(|result| varies[result]);
        for position in 1..=descriptor_indices(module, access) {
            let index = module.operand(access, position);
            if !module.is_constant(index) && (is_marked || is_non_uniform(module, index)) {
                let mut b = Builder::before(module, access);
                let ty = b.ty(index);
                let marked = call(&mut b, &NON_UNIFORM_RESOURCE_INDEX, ty, &[index]);
                module.set_operand(access, position, marked);
            }
        }
    }
    Ok(())
}

/// Moves each mark on an argument into the callee. Specializing a function for a descriptor has
/// made such arguments, and the mark would be lost in the parameter.
pub(super) fn follow_arguments(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Dialect) {
        return Ok(());
    }
    let mark_op = NON_UNIFORM_RESOURCE_INDEX.op();
    let mut is_marked = SideTable::<ValueId, bool>::new();
    let mut marks = module.find(|op| op == mark_op);
    while let Some(mark) = marks.pop() {
        let index = module.operand(mark, 0);
        for used in module
            .result(mark)
            .map(|result| module.uses_vec(result))
            .unwrap_or_default()
        {
            let Op::Call(callee) = module.op(used.inst) else {
                continue;
            };
            module.set_operand(used.inst, used.index, index);
            let param = module.params(callee)[used.index];
            if !std::mem::replace(&mut is_marked[param], true) {
                let users = module.uses_vec(param);
                let mut b = Builder::new(module, Position::Start(module[callee].body()));
                let marked = b.typed(mark_op, b.ty(param), &[param]);
                users
                    .iter()
                    .for_each(|user| module.set_operand(user.inst, user.index, marked));
                marks.extend(module.def(marked));
            }
        }
    }
    Ok(())
}

fn is_non_uniform(module: &Module, value: ValueId) -> bool {
    module
        .def(value)
        .is_some_and(|inst| module.flags(inst).contains(InstFlags::NON_UNIFORM))
}

/// The pointers and handles that a marked instruction gives, or that it is made from.
fn varying_resources(module: &Module) -> SideTable<ValueId, bool> {
    let mut varies = SideTable::<ValueId, bool>::new();
    let mut pending = module.find_flagged(InstFlags::NON_UNIFORM);
    while let Some(inst) = pending.pop() {
        for &value in module.results(inst).iter().chain(module.operands(inst)) {
            if !module.types.is_data(module.ty(value))
                && !std::mem::replace(&mut varies[value], true)
            {
                pending.extend(module.def(value));
            }
        }
    }
    varies
}

/// How many of an access's indices choose a descriptor.
fn descriptor_indices(module: &Module, access: InstId) -> usize {
    let base = module.operand(access, 0);
    let Some(pointer) = module.pointer(base) else {
        return 0;
    };
    let root = module
        .pointer(module.root_of(base))
        .map_or(pointer.pointee, |p| p.pointee);
    let resource = module.types.innermost(root);
    if register_class(module, base).is_none() || module.types.innermost(pointer.pointee) != resource
    {
        return 0;
    }
    let dimensions = module.types.depth(pointer.pointee) - module.types.depth(resource);
    (dimensions as usize).min(module.operands(access).len() - 1)
}
