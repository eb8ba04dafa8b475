//! Meets two rules of Vulkan on the way from a descriptor to its use: all that follows from a
//! non-uniform choice must be marked so, and an image is combined with its sampler in the block
//! that samples it.
//!
//! ```text
//! %1 = access [non_uniform] %images, %i        %1 = access [non_uniform] %images, %i
//! %2 = load %1                                 %2 = load [non_uniform] %1
//! %3 = combine %2, %sampler              =>    if %lit {
//! if %lit {                                      %3 = combine [non_uniform] %2, %sampler
//!   %4 = image_sample %3, %uv                    %4 = image_sample %3, %uv
//! }                                            }
//! ```

use orchil_core_ir::{Builder, InstFlags, InstId, Module, Op, Opcode, Position};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    spread_non_uniform(module);
    for combine in module.find_codes(&[Opcode::Combine]) {
        repeat_at_uses(module, combine);
    }
    Ok(())
}

fn is_non_uniform(module: &Module, inst: InstId) -> bool {
    module.flags(inst).contains(InstFlags::NON_UNIFORM)
}

fn spread_non_uniform(module: &mut Module) {
    let mut pending = module.find_flagged(InstFlags::NON_UNIFORM);
    while let Some(inst) = pending.pop() {
        let Some(result) = module.result(inst) else {
            continue;
        };
        for user in module.uses_vec(result) {
            let gives_reference = module
                .result(user.inst)
                .is_some_and(|value| !module.types.is_data(module.ty(value)));
            if gives_reference && !is_non_uniform(module, user.inst) {
                module.set_flags(user.inst, module.flags(user.inst) | InstFlags::NON_UNIFORM);
                pending.push(user.inst);
            }
        }
    }
}

fn repeat_at_uses(module: &mut Module, combine: InstId) {
    let Some(sampled) = module.result(combine) else {
        return;
    };
    let operands = module.operands_vec(combine);
    let mut users = module.uses_vec(sampled);
    while let Some(user) = users.pop() {
        if module.op(user.inst) == Op::Let {
            users.extend(
                module
                    .result(user.inst)
                    .iter()
                    .flat_map(|&copy| module.uses_vec(copy)),
            );
        } else if module.single_use(sampled) == Some(user) {
            module.place(combine, Position::Before(user.inst));
        } else {
            let flags = module.flags(combine);
            let b = &mut Builder::before(module, user.inst);
            b.flags = flags;
            let own = b.op(Op::Combine, &operands);
            module.set_operand(user.inst, user.index, own);
        }
    }
}
