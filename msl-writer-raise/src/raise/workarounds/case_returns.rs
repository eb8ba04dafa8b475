//! Makes every case of a `switch` appear to reach its end. Some drivers miscompile one that cannot.
//!
//! ```text
//! switch $switch1 %x {        switch $switch1 %x {
//!   case 0u: { ret %a }         case 0u: { if (eq (msl.volatile_zero), 0u) { ret %a }
//! }                                        exit $switch1 }
//! ```
//!
//! It runs after `values_to_vars`, so a `switch` has no results.

use orchil_core_ir::{Builder, Module, Op, Opcode};
use orchil_core_transform::Error;

use super::opaque_zero;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    for switch in module.find_codes(&[Opcode::Switch]) {
        for case in module.blocks(switch).to_vec() {
            let leaves = |&last: &_| matches!(module.op(last), Op::Return | Op::Unreachable);
            let Some(last) = module.terminator(case).filter(leaves) else {
                continue;
            };
            let value = module.operands(last).first().copied();
            let b = &mut Builder::before(module, last);
            if b.module.op(last) == Op::Return {
                let zero = opaque_zero(b);
                let always = b.eq(zero, 0u32);
                b.when(always, |b| _ = b.ret(value));
            }
            b.exit(switch, &[]);
            module.destroy(last);
        }
    }
    Ok(())
}
