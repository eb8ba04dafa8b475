//! Recognises the steps of loop counters that cannot overflow, so that they stay `i++`.

use orchil_core_ir::{BlockOwner, InstId, Module, Op, TypeId, ValueId};

/// A counter with more uses is not examined, which keeps the cost linear.
const MAX_USES: usize = 256;

/// Whether an `add` or `sub` moves a counter by one towards a bound that it has not reached.
pub(super) fn is_bounded_step(module: &Module, step: InstId) -> bool {
    bounded_step(module, step).unwrap_or(false)
}

fn bounded_step(module: &Module, step: InstId) -> Option<bool> {
    let &[old, amount] = module.operands(step) else {
        return None;
    };
    let counter = loaded_variable(module, old)?;
    let continuing = module.parent(step)?;
    let BlockOwner::Construct(looped) = module.owner(continuing) else {
        return None;
    };
    if module.ty(old) != TypeId::I32
        || module.constant_bits(amount) != Some(1)
        || module.op(looped) != Op::Loop
        || module.blocks(looped)[1] != continuing
        || module.parent(module.def(old)?) != Some(continuing)
    {
        return None;
    }

    // The body starts by leaving the loop unless the counter is within its bound.
    let mut body = module.insts(module.blocks(looped)[0]);
    let guard = body.find(|&inst| module.op(inst).is_construct())?;
    let otherwise = module.first_inst(*module.blocks(guard).get(1)?)?;
    if module.op(guard) != Op::If || module.op(otherwise) != Op::Exit(looped) {
        return None;
    }
    let test = module.def(module.operand(guard, 0))?;
    let &[tested, bound] = module.operands(test) else {
        return None;
    };
    let is_short_of = |end: i32| {
        module
            .constant_u32(bound)
            .is_some_and(|it| it as i32 != end)
    };
    let is_bounded = match (module.op(step), module.op(test)) {
        (Op::Add, Op::Lt) | (Op::Sub, Op::Gt) => true,
        (Op::Add, Op::Le) => is_short_of(i32::MAX),
        (Op::Sub, Op::Ge) => is_short_of(i32::MIN),
        _ => false,
    };
    let is_fresh = module.parent(module.def(tested)?) == module.parent(guard);
    let is_tested = is_fresh && loaded_variable(module, tested) == Some(counter);
    Some(is_bounded && is_tested && only_step_writes(module, counter, looped, step))
}

fn loaded_variable(module: &Module, value: ValueId) -> Option<ValueId> {
    let load = module.def(value).filter(|&it| module.op(it) == Op::Load)?;
    let var = module.operand(load, 0);
    (module.def_op(var) == Some(Op::Var) && !module.is_module_scope(var)).then_some(var)
}

fn only_step_writes(module: &Module, counter: ValueId, looped: InstId, step: InstId) -> bool {
    let is_inside = |inst| module.outwards(inst).any(|it| it == looped);
    module.uses(counter).enumerate().all(|(count, user)| {
        count < MAX_USES
            && match module.op(user.inst) {
                Op::Load => true,
                Op::Store => {
                    module.def(module.operand(user.inst, 1)) == Some(step) || !is_inside(user.inst)
                }
                _ => false,
            }
    })
}
