//! Keeps a fragment shader running for each sample, although it reads no input that asks for that.
//! Compilers drop such an input, so the sample index is read by a test that never holds.
//!
//! ```text
//! %main = @fragment func(%index:u32 [@sample_index]):void {
//!                                      =>      if (eq %index, 0xFFFFFFFFu) { demote }
//! ```

use orchil_core_ir::{
    AddressSpace, Builder, Builtin, FunctionId, Functions, Module, Op, Position, Stage, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::shades_samples;
use rustc_hash::FxHashSet;

use super::dead_branches::{Running, never};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for entry in module.entry_points().collect::<Functions>() {
        let mut params = module.params(entry).iter();
        if module[entry].stage() == Some(Stage::Fragment)
            && let Some(&inputs) = params.find(|&&it| shades_samples(module.attributes(it)))
            && !reads_per_sample_input(module, entry, inputs)
        {
            let b = &mut Builder::new(module, Position::Start(module[entry].body()));
            never(b, entry, Builtin::SampleIndex, |b| {
                _ = b.effect(Op::Demote, &[])
            });
        }
    }
    Ok(())
}

/// Whether a member of `inputs` that differs between samples leads to any effect.
fn reads_per_sample_input(module: &Module, entry: FunctionId, inputs: ValueId) -> bool {
    let may_run = Running::of(module, entry);
    let selects_other_member = |inst| {
        let member = module
            .operands(inst)
            .get(1)
            .and_then(|&it| module.constant_u32(it));
        module.op(inst) == Op::Access
            && member
                .is_some_and(|it| !shades_samples(module.attributes(inputs).member(it as usize)))
    };
    let is_local = |pointer| {
        module.space(pointer) == Some(AddressSpace::Function)
            && module.def_op(module.root_of(pointer)) == Some(Op::Var)
    };
    let (mut pending, mut seen) = (vec![inputs], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for user in module.uses(value) {
            let next = match (module.op(user.inst), module.result(user.inst)) {
                _ if !may_run[user.inst] => continue,
                _ if value == inputs && selects_other_member(user.inst) => continue,
                (Op::Call(callee), _) => module.params(callee)[user.index],
                (Op::Store, _) if user.index == 0 && is_local(value) => continue,
                (Op::Store, _) if is_local(module.operand(user.inst, 0)) => {
                    module.root_of(module.operand(user.inst, 0))
                }
                (Op::Load | Op::Var, Some(result)) => result,
                (op, Some(result)) if op.effects().is_empty() && !op.is_construct() => result,
                _ => return true,
            };
            pending.extend(seen.insert(next).then_some(next));
        }
    }
    false
}
