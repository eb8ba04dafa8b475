//! Passes a value where a function only reads through a pointer parameter.
//!
//! ```text
//! %f = func(%x:ptr<function, f32>) {        %f = func(%x:f32) {
//!   %1:f32 = load %x                          ret %x
//!   ret %1                             =>   }
//! }                                         %2:f32 = load %param
//! call %f, %param                           call %f, %2
//! ```
//!
//! GLSL compilers pass every argument through a variable, and this undoes that. It relies on
//! [`specialize_pointers`](crate::specialize_pointers): no other parameter can write the same place.

use orchil_core_ir::{
    AddressSpace, Builder, FunctionId, Functions, InstId, Module, Op, TypeId, ValueId,
};

use crate::Error;

/// Turns read-only pointers to function variables into values.
pub fn pass_by_value(module: &mut Module) -> Result<(), Error> {
    let is_local = |&param: &ValueId| module.space(param) == Some(AddressSpace::Function);
    // An entry point's signature is fixed by the pipeline.
    let is_candidate = |&function: &FunctionId| {
        module[function].entry_point.is_none() && module.params(function).iter().any(is_local)
    };
    if !module.functions().any(|function| is_candidate(&function)) {
        return Ok(());
    }
    // Callees come first, so that a pointer that is only handed on has become a load by then.
    let candidates: Functions = (module.callees_first().into_iter())
        .filter(is_candidate)
        .collect();
    let mut readers = Vec::new();
    for function in candidates {
        let calls = module.calls(function);
        for index in 0..module.params(function).len() {
            let param = module.params(function)[index];
            let Some(ty) = read_only_pointee(module, param, &mut readers) else {
                continue;
            };
            module.set_ty(param, ty);
            for &reader in &readers {
                read_directly(module, reader);
            }
            for &call in &calls {
                let pointer = module.operand(call, index);
                let value = Builder::before(module, call).load(pointer);
                module.set_operand(call, index, value);
            }
        }
    }
    Ok(())
}

/// The pointee, if the parameter is only read. `readers` gets all that derives from it.
fn read_only_pointee(module: &Module, param: ValueId, readers: &mut Vec<InstId>) -> Option<TypeId> {
    let pointer = module.pointer(param)?;
    if pointer.space != AddressSpace::Function || !module.types.is_data(pointer.pointee) {
        return None;
    }
    readers.clear();
    readers.extend(module.uses(param).map(|user| user.inst));
    let mut next = 0;
    while let Some(&inst) = readers.get(next) {
        next += 1;
        match module.op(inst) {
            Op::Load => {}
            Op::Access | Op::Let => {
                readers.extend(module.uses(module.result(inst)?).map(|user| user.inst));
            }
            _ => return None,
        }
    }
    Some(pointer.pointee)
}

fn read_directly(module: &mut Module, inst: InstId) {
    let Some(result) = module.result(inst) else {
        return;
    };
    match module.pointer(result) {
        Some(pointer) => module.set_ty(result, pointer.pointee),
        None => module.replace_inst(inst, module.operand(inst, 0)),
    }
}
