//! Returns a value where a function with a result ends in `unreachable`. Some compilers insist
//! that every path returns.
//!
//! ```text
//! %f = func():f32 { … unreachable }   =>    %f = func():f32 { … ret 0.0f }
//! ```

use orchil_core_ir::{Module, Op, Opcode, TypeId};

use crate::Error;

/// Leaves no function with a result whose body ends in `unreachable`.
pub fn unreachable_returns(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Unreachable) {
        return Ok(());
    }
    for function in module.functions().collect::<Vec<_>>() {
        let returned = module[function].return_type;
        if let Some(last) = module.terminator(module[function].body())
            && module.op(last) == Op::Unreachable
            && returned != TypeId::VOID
        {
            let zero = module.zero(returned);
            module.set_op(last, Op::Return);
            module.set_operands(last, &[zero]);
        }
    }
    Ok(())
}
