//! Remembers that a fragment is discarded. On some GPUs it goes on writing to buffers and textures,
//! and `simd_is_helper_thread` stays false.
//!
//! ```text
//! demote               store %is_demoted, true
//!                      demote
//! store %p, 1u         if (not (load %is_demoted)) { store %p, 1u }
//! %h = is_helper       %h = or (is_helper), (load %is_demoted)
//! ```
//!
//! Only what may run after a discard is changed. An atomic that is skipped gives zero.

use orchil_core_ir::{
    AddressSpace, AtomicOp, Attributes, Builder, FunctionId, InstId, Module, Op, Opcode, Position,
    SideTable, TypeId, ValueId,
};
use orchil_core_transform::Error;

use crate::dialect::DEVICE_POINTER;
use crate::raise::pointers::is_device;

const DISCARDS: &[Opcode] = &[Opcode::Demote, Opcode::Kill];

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has_any(DISCARDS) || !(module.has(Opcode::IsHelper) || may_write(module)) {
        return Ok(());
    }
    let affected = affected_after_discards(module);
    if affected.is_empty() {
        return Ok(());
    }
    let root = module.root();
    let b = &mut Builder::at_end(module, root);
    let space = AddressSpace::Private;
    let flag = b.module_var("is_demoted", space, TypeId::BOOL, Attributes::default());
    for discard in module.find_codes(DISCARDS) {
        Builder::before(module, discard).store(flag, true);
    }
    if let Some(declaration) = module.def(flag) {
        let initial = module.zero(TypeId::BOOL);
        module.push_operand(declaration, initial);
    }
    for inst in affected {
        let b = &mut Builder::before(module, inst);
        let is_demoted = b.load(flag);
        if b.module.op(inst) == Op::IsHelper {
            let was_helper = b.is_helper();
            let is_helper = b.or(was_helper, is_demoted);
            module.replace_inst(inst, is_helper);
        } else {
            let is_live = b.not(is_demoted);
            guard(b, inst, is_live);
        }
    }
    Ok(())
}

/// Makes each `demote` depend on a test that the compiler cannot fold. Otherwise Metal may skip a
/// shader that always discards, along with the writes that come first. `kill` is gone by now.
pub(in crate::raise) fn keep_earlier_writes(module: &mut Module) -> Result<(), Error> {
    if may_write(module) {
        for demote in module.find_codes(&[Opcode::Demote]) {
            let b = &mut Builder::before(module, demote);
            let is_helper = b.is_helper();
            let is_live = b.not(is_helper);
            guard(b, demote, is_live);
        }
    }
    Ok(())
}

pub(super) fn may_write(module: &Module) -> bool {
    let is_writable = |var| module.pointer(var).is_some_and(|it| it.access.can_write());
    let is_addressed = |inst| module.op(inst) == Op::Dialect(&DEVICE_POINTER);
    module.has_any(&[Opcode::ImageStore, Opcode::Atomic, Opcode::Dereference])
        || !module
            .find_where(&[Opcode::Dialect], is_addressed)
            .is_empty()
        || module
            .module_vars_in(AddressSpace::Storage)
            .any(is_writable)
}

fn is_affected(module: &Module, inst: InstId) -> bool {
    match module.op(inst) {
        Op::Store => module.space(module.operand(inst, 0)).is_some_and(is_device),
        Op::Atomic(atomic) => atomic.op != AtomicOp::Load,
        op => matches!(op, Op::ImageStore(_) | Op::IsHelper),
    }
}

/// The writes and helper queries that may run after a discard.
fn affected_after_discards(module: &Module) -> Vec<InstId> {
    let functions = module.callees_first();
    let mut may_discard = SideTable::<FunctionId, bool>::new();
    for &function in &functions {
        let discards = |inst| match module.op(inst) {
            Op::Call(callee) => may_discard[callee],
            op => DISCARDS.contains(&op.code()),
        };
        may_discard[function] = module.walk(module[function].body()).any(discards);
    }
    // A `kill` leaves its own function at once, but the callers go on.
    let goes_on_discarded = |&inst: &InstId| match module.op(inst) {
        Op::Call(callee) => may_discard[callee],
        op => op == Op::Demote,
    };
    let mut is_called_late = SideTable::<FunctionId, bool>::new();
    let mut affected = Vec::new();
    for &function in functions.iter().rev() {
        let code = || module.walk(module[function].body());
        // A loop brings what stands before the discard around again.
        let last_safe = code().find(goes_on_discarded).map(|first| {
            let loops = (module.constructs_around(first)).filter(|&it| module.op(it) == Op::Loop);
            loops.last().unwrap_or(first)
        });
        let mut is_late = is_called_late[function];
        for inst in code() {
            match module.op(inst) {
                Op::Call(callee) => is_called_late[callee] |= is_late,
                _ if is_late && is_affected(module, inst) => affected.push(inst),
                _ => {}
            }
            is_late |= Some(inst) == last_safe;
        }
    }
    affected
}

/// Moves an instruction into an `if` at the builder's position.
fn guard(b: &mut Builder<'_>, inst: InstId, condition: ValueId) {
    let branch = b.branch(condition);
    b.module.detach(inst);
    b.module.place(inst, Position::End(branch.if_true));
    let result = b.module.result(inst).filter(|&it| b.module.is_used(it));
    let otherwise = result.map(|result| {
        let ty = b.ty(result);
        let merged = b.module.add_result(branch.inst, ty);
        b.module.replace_all_uses(result, merged);
        b.module.zero(ty)
    });
    for (block, value) in [(branch.if_true, result), (branch.if_false, otherwise)] {
        b.inside(block).exit(branch.inst, value.as_slice());
    }
}
