//! Keeps a demoted fragment running, since derivatives are undefined after GLSL's `discard`.
//!
//! ```text
//! demote                          store %is_discarded, true
//! store %buffer, %x        =>     if (not %is_discarded) { store %buffer, %x }
//! ret                             if %is_discarded { kill }
//!                                 ret
//! ```
//!
//! A shader in which no invocation looks at its neighbours discards at once. The `demote` that is
//! left after this pass is printed as `discard`.

use orchil_core_ir::{
    AddressSpace, AtomicOp, Attributes, Builder, Builtin, Effects, ImageOperands, InstId, Module,
    Op, Opcode, Position, TypeId, ValueId,
};
use orchil_core_transform::Error;

use super::flip_fragment::change_result;
use super::only_entry_point;
use super::shader_io::{builtin_input, find_builtin};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_deferred = module.has(Opcode::Demote) && !module.find(involves_neighbours).is_empty();
    for query in module.find_codes(&[Opcode::IsHelper]) {
        let b = &mut Builder::before(module, query);
        let is_helper = builtin_input(b, Builtin::HelperInvocation, TypeId::BOOL);
        module.replace_inst(query, is_helper);
    }
    if is_deferred {
        defer(module)?;
    }
    // A function with a result must hold a `return`, even if it always discards.
    for kill in module.find_codes(&[Opcode::Kill]) {
        let returns_value = |function| module[function].return_type != TypeId::VOID;
        if module.enclosing(kill).is_none() && module.function_of(kill).is_some_and(returns_value) {
            Builder::before(module, kill).effect(Op::Demote, &[]);
            module.set_op(kill, Op::Unreachable);
        }
    }
    Ok(())
}

fn involves_neighbours(op: Op) -> bool {
    match op {
        Op::ImageSample(present) => {
            !present.intersects(ImageOperands::LOD | ImageOperands::GRADIENTS)
        }
        Op::ImageGather(_) | Op::Call(_) | Op::Demote | Op::Barrier(_) | Op::IsHelper => false,
        _ => op.effects().contains(Effects::CONVERGENT),
    }
}

fn defer(module: &mut Module) -> Result<(), Error> {
    let main = only_entry_point(module)?.0;
    let b = &mut Builder::new(module, Position::Start(module[main].body()));
    let flag = b.module_var(
        "is_discarded",
        AddressSpace::Private,
        TypeId::BOOL,
        Attributes::default(),
    );
    b.store(flag, false);
    for demote in module.find_codes(&[Opcode::Demote]) {
        Builder::before(module, demote).store(flag, true);
        module.destroy(demote);
    }
    let helper = find_builtin(module, Builtin::HelperInvocation);
    for load in module.find_where(&[Opcode::Load], |it| Some(module.operand(it, 0)) == helper) {
        change_result(module, load, |b, is_helper| {
            let is_discarded = b.load(flag);
            b.or(is_helper, is_discarded)
        });
    }
    let writes = [Opcode::Store, Opcode::ImageStore, Opcode::Atomic];
    for write in module.find_where(&writes, |inst| is_seen_outside(module, inst)) {
        guard(module, write, flag);
    }
    for ret in module.find_where(&[Opcode::Return], |it| module.function_of(it) == Some(main)) {
        let b = &mut Builder::before(module, ret);
        let is_discarded = b.load(flag);
        b.when(is_discarded, |b| _ = b.effect(Op::Kill, &[]));
    }
    Ok(())
}

fn is_seen_outside(module: &Module, write: InstId) -> bool {
    match module.op(write) {
        Op::Store => module.space(module.operand(write, 0)) == Some(AddressSpace::Storage),
        Op::Atomic(atomic) => atomic.op != AtomicOp::Load,
        _ => true,
    }
}

/// Skips a write once the fragment is discarded. An atomic's result is undefined then.
fn guard(module: &mut Module, write: InstId, flag: ValueId) {
    let b = &mut Builder::before(module, write);
    let is_discarded = b.load(flag);
    let branch = b.branch(is_discarded);
    let old = module.result(write).filter(|&old| module.is_used(old));
    let zero = old.map(|old| module.zero(module.ty(old)));
    if let Some(old) = old {
        let merged = module.add_result(branch.inst, module.ty(old));
        module.replace_all_uses(old, merged);
    }
    module.place(write, Position::End(branch.if_false));
    Builder::at_end(module, branch.if_true).exit(branch.inst, zero.as_slice());
    Builder::at_end(module, branch.if_false).exit(branch.inst, old.as_slice());
}
