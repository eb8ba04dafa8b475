//! Passes a part of a variable by way of a copy: SPIR-V passes only whole variables.
//!
//! ```text
//!                                       %part:ptr<function, f32> = access %pair, 1u
//! %part = access %pair, 1u              %1:f32 = load %part
//! call %halve, %part             =>     %argument:ptr<function, f32> = var %1
//!                                       call %halve, %argument
//!                                       %2:f32 = load %argument
//!                                       store %part, %2
//! ```
//!
//! `specialize_pointers` has made the arguments of each call disjoint, so nobody can tell.

use orchil_core_ir::{Builder, Module, Op, Opcode, ValueId};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for call in module.find_codes(&[Opcode::Call]) {
        for (index, argument) in module.operands_vec(call).into_iter().enumerate() {
            let Some(pointer) = module.pointer(argument) else {
                continue;
            };
            if is_whole(module, argument) {
                continue;
            }
            if !module.types.is_data(pointer.pointee) {
                return Err(Error::unsupported(
                    "passing one of an array of ray queries to a function",
                    "pass the whole array",
                )
                .at(module, call));
            }
            let b = &mut Builder::before(module, call);
            let before = b.load(argument);
            let copy = b.typed(Op::Var, b.ty(argument), &[before]);
            module.set_name(copy, "argument");
            module.set_operand(call, index, copy);
            if pointer.access.can_write() {
                let b = &mut Builder::after(module, call);
                let after = b.load(copy);
                b.store(argument, after);
            }
        }
    }
    Ok(())
}

fn is_whole(module: &Module, pointer: ValueId) -> bool {
    module.ty(module.root_of(pointer)) == module.ty(pointer)
}
