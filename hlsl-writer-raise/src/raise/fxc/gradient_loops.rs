//! Marks each loop that holds a gradient as one to keep. FXC would try to unroll it, which takes
//! seconds, and fails if the count is not known (X3511).
//!
//! ```text
//! loop { … hlsl.method_Sample … }    =>    [loop] loop { … hlsl.method_Sample … }
//! ```

use orchil_core_ir::{Effects, FunctionTable, InstFlags, Module, Op, Opcode};
use orchil_core_transform::Error;

use crate::raise::requirements::takes_derivatives;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Loop) {
        return Ok(());
    }
    let may_take = |code: Opcode| code == Opcode::Dialect || code.effects() == Effects::CONVERGENT;
    let mut pending = module.find_by_code(may_take);
    pending.retain(|&inst| takes_derivatives(module.op(inst)));
    let mut is_holder = FunctionTable::<bool>::default();
    while let Some(inst) = pending.pop() {
        for outer in module.constructs_around(inst).collect::<Vec<_>>() {
            if module.op(outer) == Op::Loop {
                let others = module.flags(outer) - InstFlags::FLATTEN;
                module.set_flags(outer, others | InstFlags::DONT_FLATTEN);
            }
        }
        if let Some(function) = module.function_of(inst)
            && !std::mem::replace(&mut is_holder[function], true)
        {
            pending.extend(module.calls(function));
        }
    }
    Ok(())
}
