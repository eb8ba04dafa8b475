//! The call graph: no recursion, and no op reached from a stage that lacks it.

use orchil_core_ir::{FunctionId, FunctionTable, Module, Opcode, ReferencedModuleVars, Stage};

use crate::Fault;
use crate::error::{Checked, Found};
use crate::stages::{self, Stages};

/// `stages` holds, for each function, the stages that may run its own instructions.
pub(crate) fn check(module: &Module, mut stages: FunctionTable<Stages>) -> Checked {
    if module.has(Opcode::Call) {
        add_callees(module, &mut stages)?;
    }
    if let Some(function) = ReferencedModuleVars::find_excess(module) {
        return Err(Fault::ReachLimit.at(function));
    }
    for function in module.functions() {
        if let Some(stage) = module[function].stage()
            && !stages[function].contains(stage)
        {
            return Err(foreign_op(module, function, stage));
        }
    }
    Ok(())
}

/// Narrows each function's stages to those of all that it calls.
fn add_callees(module: &Module, stages: &mut FunctionTable<Stages>) -> Checked {
    let callees = module.callees();
    let mut is_finished = FunctionTable::<bool>::default();
    for function in module.callees_first() {
        for &callee in &callees[function] {
            if !is_finished[callee] {
                return Err(Fault::Recursion.at(callee));
            }
            stages[function] = stages[function].and(stages[callee]);
        }
        is_finished[function] = true;
    }
    Ok(())
}

/// Finds the instruction that an entry point reaches and its stage lacks.
fn foreign_op(module: &Module, entry: FunctionId, stage: Stage) -> Found {
    let reached = module.reached_from(&[entry]).into_iter();
    let mut insts = reached.flat_map(|function| module.walk(module[function].body()));
    match insts.find(|&inst| !stages::of_op(module.op(inst)).contains(stage)) {
        Some(inst) => Fault::OpInStage(stage).at(inst),
        None => Fault::OpInStage(stage).at(entry),
    }
}
