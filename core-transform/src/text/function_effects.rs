//! What a call really does, so that calls to harmless functions can be part of expressions.

use orchil_core_ir::{Effects, FunctionId, FunctionTable, InstId, Module, Op};

/// The effects of each function as its callers see them.
#[derive(Debug, Default)]
pub(super) struct FunctionEffects(FunctionTable<Effects>);

impl FunctionEffects {
    /// The effects of an instruction, a call's being those of its callee.
    pub(super) fn of(&self, module: &Module, inst: InstId) -> Effects {
        match module.op(inst) {
            Op::Call(callee) => self.0[callee],
            _ => module.effects(inst),
        }
    }

    /// Says what a function does, once all of it has been seen.
    pub(super) fn set(&mut self, function: FunctionId, effects: Effects) {
        self.0[function] = effects - Effects::TERMINATOR;
    }
}

/// Whether callers can see the effects of an instruction.
pub(super) fn is_seen_outside(module: &Module, inst: InstId) -> bool {
    match module.op(inst) {
        Op::Store | Op::Load => {
            let root = module.root_of(module.operand(inst, 0));
            module.def_op(root) != Some(Op::Var) || module.is_module_scope(root)
        }
        op => !op.is_construct(),
    }
}
