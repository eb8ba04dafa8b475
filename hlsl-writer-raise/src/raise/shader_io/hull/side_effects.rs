//! Keeps a tessellation control shader from writing memory twice.
//!
//! Both halves run the phases that make control points, so only the patch-constant function lets
//! their writes through.
//!
//! ```text
//! store %in_buffer, %x   =>   %1:bool = load %may_write
//!                             if %1 { store %in_buffer, %x }
//! ```

use orchil_core_ir::{
    AddressSpace, AtomicOp, Attributes, Builder, Effects, FunctionId, InstId, Module, Op,
    SideTable, TypeId, Use, ValueId,
};
use orchil_core_transform::Error;
use rustc_hash::FxHashSet;

/// Guards the writes that these phases reach, and gives the flag, if there are any.
pub(super) fn guard(module: &mut Module, phases: &[FunctionId]) -> Result<Option<ValueId>, Error> {
    let (mut writes, mut reads) = (Vec::new(), Vec::new());
    for function in module.reached_from(phases) {
        for inst in module.walk(module[function].body()) {
            let is_in_buffer = || {
                let pointer = module.pointer(module.operand(inst, 0));
                pointer.is_some_and(|pointer| {
                    matches!(
                        pointer.space,
                        AddressSpace::Storage | AddressSpace::Physical
                    )
                })
            };
            match module.op(inst) {
                Op::Atomic(atomic) if atomic.op == AtomicOp::Load => reads.push(inst),
                Op::Atomic(_) | Op::ImageStore(_) => writes.push(inst),
                Op::ImageLoad(_) => reads.push(inst),
                Op::Store if is_in_buffer() => writes.push(inst),
                Op::Load if is_in_buffer() => reads.push(inst),
                _ => {}
            }
        }
    }
    if writes.is_empty() {
        return Ok(None);
    }

    let written: FxHashSet<_> = writes.iter().map(|&inst| resource(module, inst)).collect();
    let sees_write = |&read: &InstId| {
        let resource = resource(module, read);
        resource.is_none() || written.contains(&resource) || written.contains(&None)
    };
    let stale = reads.iter().filter(|read| sees_write(read)).chain(&writes);
    let stale = stale.filter_map(|&inst| module.result(inst)).collect();
    if !only_feed_memory(module, stale) {
        return Err(Error::unsupported(
            "letting outputs or branches depend on memory that a tessellation control shader \
             writes along with its control points",
            "Direct3D runs that code twice; move it behind a barrier that follows the last write \
             of a control point",
        ));
    }

    let space = AddressSpace::Private;
    let flag = Builder::before(module, writes[0]).module_var(
        "may_write",
        space,
        TypeId::BOOL,
        Attributes::default(),
    );
    for write in writes {
        let b = &mut Builder::before(module, write);
        let may_write = b.load(flag);
        let branch = b.when(may_write, |b| b.module.place(write, b.position));
        if let Some(old) = module.result(write).filter(|&old| module.is_used(old)) {
            let (passed, zero) = (
                module.add_result(branch, module.ty(old)),
                module.zero(module.ty(old)),
            );
            module.replace_all_uses(old, passed);
            for (exit, value) in module.jumps(branch).into_iter().zip([old, zero]) {
                module.push_operand(exit, value);
            }
        }
    }
    Ok(Some(flag))
}

/// Whether values that are wrong in the hull shader, which writes no memory, end up only in the
/// writes that it skips. They may pass through computations and local variables.
fn only_feed_memory(module: &Module, mut pending: Vec<ValueId>) -> bool {
    let mut is_seen = SideTable::<ValueId, bool>::new();
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut is_seen[value], true) {
            continue;
        }
        for Use { inst, .. } in module.uses(value) {
            match module.op(inst) {
                Op::Store => {
                    let target = module.root_of(module.operand(inst, 0));
                    match module.space(target) {
                        Some(AddressSpace::Storage | AddressSpace::Physical) => {}
                        Some(AddressSpace::Function) if module.def(target).is_some() => {
                            pending.push(target)
                        }
                        _ => return false,
                    }
                }
                Op::Atomic(_) | Op::ImageStore(_) => pending.extend(module.result(inst)),
                op if op
                    .effects()
                    .intersects(Effects::WRITES | Effects::TERMINATOR) =>
                {
                    return false;
                }
                _ => pending.extend(module.result(inst)),
            }
        }
    }
    true
}

/// The variable that an instruction reads or writes, unless it comes through a parameter or an
/// address.
fn resource(module: &Module, inst: InstId) -> Option<ValueId> {
    let mut value = module.root_of(module.operand(inst, 0));
    if module.space(value) == Some(AddressSpace::Physical) {
        return None;
    }
    while !module.is_module_scope(value) {
        value = module.root_of(*module.operands(module.def(value)?).first()?);
    }
    Some(value)
}
