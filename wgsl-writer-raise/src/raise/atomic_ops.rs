//! Builds the atomics that WGSL lacks from its compare-exchange, which may fail for no reason.
//!
//! ```text
//! %old = atomic<compare_exchange> %p, %expected, %new
//! ```
//!
//! becomes
//!
//! ```text
//! %old = loop {
//!   %result = wgsl.atomicCompareExchangeWeak %p, %expected, %new
//!   %found = wgsl.old_value %result
//!   if (or (wgsl.exchanged %result), (ne %found, %expected)) { exit %found }
//! }
//! ```
//!
//! A minimum or maximum against the signedness of its memory is a loop too.

use orchil_core_ir::{
    Atomic, AtomicOp, Builder, InstId, Module, Op, Opcode, Stage, TypeId, ValueId,
};
use orchil_core_transform::Error;

use super::check_source::stage;
use crate::dialect;

/// A helper invocation's exchange never succeeds, so a fragment gives up after this many attempts.
const FRAGMENT_ATTEMPTS: u32 = 4096;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    // Only the loops of the float polyfills ask, so as to end. They end anyway, since an exchange
    // that gives up has found the value that it expected.
    for test in module.find_codes(&[Opcode::IsHelper]) {
        let never = module.zero(TypeId::BOOL);
        module.replace_inst(test, never);
    }
    for inst in module.find_codes(&[Opcode::Atomic]) {
        let Op::Atomic(atomic) = module.op(inst) else {
            continue;
        };
        let (op, compared) = match atomic.op {
            AtomicOp::CompareExchange => {
                compare_exchange(module, inst);
                continue;
            }
            AtomicOp::SignedMin => (Op::Min, TypeId::I32),
            AtomicOp::SignedMax => (Op::Max, TypeId::I32),
            AtomicOp::UnsignedMin => (Op::Min, TypeId::U32),
            AtomicOp::UnsignedMax => (Op::Max, TypeId::U32),
            _ => continue,
        };
        if module.result_ty(inst) != compared {
            extreme(module, inst, atomic, op, compared);
        }
    }
    Ok(())
}

fn compare_exchange(module: &mut Module, inst: InstId) {
    let (expected, new) = (module.operand(inst, 1), module.operand(inst, 2));
    retry(module, inst, true, |_| [expected, new]);
}

fn extreme(module: &mut Module, inst: InstId, atomic: Atomic, op: Op, compared: TypeId) {
    let (pointer, value) = (module.operand(inst, 0), module.operand(inst, 1));
    retry(module, inst, false, |b| {
        let load = Atomic {
            op: AtomicOp::Load,
            ..atomic
        };
        let seen = b.op(Op::Atomic(load), &[pointer]);
        let both = [seen, value].map(|it| b.bitcast(compared, it));
        let chosen = b.op(op, &both);
        [seen, b.bitcast(b.ty(value), chosen)]
    });
}

/// Replaces `inst` with a loop that exchanges what `attempt` builds: an expected and a new value.
/// With `may_fail`, finding another value ends the loop too.
fn retry(
    module: &mut Module,
    inst: InstId,
    may_fail: bool,
    attempt: impl FnOnce(&mut Builder<'_>) -> [ValueId; 2],
) {
    let (pointer, ty) = (module.operand(inst, 0), module.result_ty(inst));
    let is_bounded = stage(module) == Some(Stage::Fragment);
    let b = &mut Builder::replacing(module, inst);
    let counter = is_bounded.then(|| b.value(0u32));
    let blocks = b.repeat(counter.as_slice());
    let counter = b.module.block_params(blocks.body).first().copied();

    let mut body = b.inside(blocks.body);
    let [expected, new] = attempt(&mut body);
    let exchange = Op::Dialect(&dialect::COMPARE_EXCHANGE_WEAK);
    let result = body.op(exchange, &[pointer, expected, new]);
    body.named("result", result);
    let found = body.op(Op::Dialect(&dialect::OLD_VALUE), &[result]);
    let mut is_done = body.op(Op::Dialect(&dialect::EXCHANGED), &[result]);
    let differs = may_fail.then(|| body.ne(found, expected));
    let gives_up = counter.map(|counter| body.eq(counter, FRAGMENT_ATTEMPTS));
    for reason in differs.into_iter().chain(gives_up) {
        is_done = body.or(is_done, reason);
    }
    body.when(is_done, |b| _ = b.exit(blocks.inst, &[found]));
    body.effect(Op::Continue(blocks.inst), &[]);

    let mut continuing = b.inside(blocks.continuing);
    let next = counter.map(|counter| continuing.add(counter, 1u32));
    continuing.effect(Op::NextIteration(blocks.inst), next.as_slice());
    let old = module.add_result(blocks.inst, ty);
    module.replace_inst(inst, old);
}
