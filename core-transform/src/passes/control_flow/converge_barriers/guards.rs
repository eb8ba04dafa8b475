//! Puts the code between barriers under a test that the invocation is active.

use orchil_core_ir::{
    BlockId, Builder, Cloner, InstId, Module, Op, Position, SideTable, Use, ValueId,
};

use crate::Error;

/// Who runs an instruction of a block that holds a barrier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// The active invocations.
    #[default]
    Guarded,
    /// The same, and they may be inactive afterwards.
    Jump,
    /// All invocations.
    Common,
}

/// Builds the test whether `resume_at` holds this label. Zero tests for an active invocation.
pub(super) fn resumes_at(b: &mut Builder<'_>, resume_at: ValueId, label: u32) -> ValueId {
    let awaited = b.load(resume_at);
    b.eq(awaited, label)
}

/// Guards each run of instructions directly in a block.
pub(super) fn add(
    module: &mut Module,
    block: BlockId,
    roles: &SideTable<InstId, Role>,
    resume_at: ValueId,
) -> Result<(), Error> {
    let insts: Vec<_> = module.insts(block).collect();
    let goes_on = |&inst: &InstId, &next: &InstId| {
        roles[inst] == Role::Guarded
            && roles[next] != Role::Common
            && !module.op(inst).is_terminator()
    };
    let starts_shader = module.entry_points().any(|it| module[it].body() == block);
    // All invocations are active until the first jump.
    let runs = insts.chunk_by(goes_on).skip(starts_shader.into());
    let guarded: Vec<_> = runs.filter(|run| roles[run[0]] != Role::Common).collect();
    let guards: Vec<_> = guarded
        .iter()
        .map(|run| guard(module, run, resume_at))
        .collect();
    for guard in guards {
        // Exporting a pointer gives its indices new uses outside, so this goes backwards.
        let inside: Vec<_> = module.insts(module.blocks(guard)[0]).collect();
        for &inst in inside.iter().rev() {
            for index in 0..module.results(inst).len() {
                export(module, guard, inst, module.results(inst)[index]);
            }
            Error::check_growth(module)?;
        }
    }
    Ok(())
}

fn guard(module: &mut Module, run: &[InstId], resume_at: ValueId) -> InstId {
    let b = &mut Builder::before(module, run[0]);
    let is_active = resumes_at(b, resume_at, 0);
    b.when(is_active, |b| {
        let until = run.last().and_then(|&last| b.module.next_inst(last));
        b.module.move_run(run[0], until, b.position);
    })
}

/// Makes a value that is now defined inside a guard available to its uses behind the guard.
fn export(module: &mut Module, guard: InstId, def: InstId, value: ValueId) {
    let is_outside = |user: &Use| {
        module.parent(user.inst) != module.parent(def)
            && !module.constructs_around(user.inst).any(|it| it == guard)
    };
    if !module.uses(value).any(|user| is_outside(&user)) {
        return;
    }
    let mut outside = module.uses_vec(value);
    outside.retain(|user| is_outside(user));
    let ty = module.ty(value);
    if module.op(def) == Op::Var {
        if let Some(&initial) = module.operands(def).first() {
            Builder::after(module, def).store(value, initial);
            module.set_operands(def, &[]);
        }
        module.place(def, Position::Before(guard));
    } else if module.types.is_data(ty) {
        let zero = module.zero(ty);
        let var = Builder::before(module, guard).var(ty, Some(zero));
        module.copy_name(value, var);
        Builder::after(module, def).store(var, value);
        for user in outside {
            let loaded = Builder::before(module, user.inst).load(var);
            module.set_operand(user.inst, user.index, loaded);
        }
    } else {
        // No variable can hold a pointer or a handle, but making one has no effect.
        for user in outside {
            let mut cloner = Cloner::new();
            cloner.inst(module, def, Position::Before(user.inst));
            module.set_operand(user.inst, user.index, cloner.value(value));
        }
    }
}
