//! Satisfies WGSL's behaviour analysis: each loop needs a way out, and a function with a result must
//! return one on every path.
//!
//! ```text
//! loop { … next_iteration }      =>      loop { … break_if false }
//! unreachable                            ret 0.0f
//! ```

use orchil_core_ir::{Builder, Module, Op, Opcode};
use orchil_core_transform::{Error, unreachable_returns};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for looped in module.find_codes(&[Opcode::Loop]) {
        let leaves = |&jump: &_| matches!(module.op(jump), Op::Exit(_) | Op::BreakIf(_));
        if !module.jumps(looped).iter().any(leaves)
            && let Some(last) = module.last_inst(module.blocks(looped)[1])
        {
            let mut b = Builder::replacing(module, last);
            let never = b.value(false);
            b.effect(Op::BreakIf(looped), &[never]);
            module.destroy(last);
        }
    }
    unreachable_returns(module)
}
