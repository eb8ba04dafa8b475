//! Turns a switch with only a default case, which FXC miscompiles, into a loop that runs once.
//!
//! ```text
//! switch $s 0u {                    loop $l {
//!   [default]: { … exit $s }   =>     { … exit $l }
//! }                                   { next_iteration $l }
//!                                   }
//! ```

use orchil_core_ir::{Builder, InstId, Module, Op, Opcode};
use orchil_core_transform::Error;

use crate::ShaderModel;

pub(super) fn run(module: &mut Module, model: ShaderModel) -> Result<(), Error> {
    if model < ShaderModel::V6_0 && module.has(Opcode::Switch) {
        for switch in module.find_codes(&[Opcode::Switch]) {
            replace(module, switch);
        }
    }
    Ok(())
}

fn replace(module: &mut Module, switch: InstId) {
    let &[case] = module.blocks(switch) else {
        return;
    };
    let mut b = Builder::before(module, switch);
    let once = b.repeat(&[]);
    b.inside(once.continuing)
        .effect(Op::NextIteration(once.inst), &[]);

    for (index, param) in module.block_params(case).to_vec().into_iter().enumerate() {
        module.replace_all_uses(param, module.operand(switch, index + 1));
    }
    for old in module.results(switch).to_vec() {
        let new = module.add_result(once.inst, module.ty(old));
        module.copy_name(old, new);
        module.replace_all_uses(old, new);
    }
    for exit in module.jumps(switch) {
        module.set_op(exit, Op::Exit(once.inst));
    }
    if let Some(first) = module.first_inst(case) {
        module.move_tail(first, once.body);
    }
    module.destroy(switch);
}
