//! Gives both operands of a vector shift one type, as Metal demands.
//!
//! ```text
//! %c:vec2<i32> = shr %x, %count      =>      %c:vec2<i32> = shr %x, (bitcast %count)
//! ```

use orchil_core_ir::{Builder, Module, Opcode};
use orchil_core_transform::{Error, cast_integer};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_vector = |inst| module.result_ty(inst).width() > 1;
    for inst in module.find_where(&[Opcode::Shl, Opcode::Shr], is_vector) {
        let (ty, count) = (module.result_ty(inst), module.operand(inst, 1));
        let count = cast_integer(&mut Builder::before(module, inst), ty, count);
        module.set_operand(inst, 1, count);
    }
    Ok(())
}
