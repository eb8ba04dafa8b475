//! Passes module-scope variables down the call stack, since Metal has no mutable or bound globals.
//!
//! ```text
//! %count:ptr<private, u32> = var          %count:ptr<private, u32> = var
//! %bump = func() { store %count, 1u }     %bump = func(%count:ptr<private, u32>) { store %count, 1u }
//! %main = @compute func() { call %bump }  %main = @compute func() { call %bump, %count }
//! ```
//!
//! Afterwards only the entry point names a variable, which is one of its parameters or locals in
//! MSL. The exception is a constant table, which stays at program scope.

use orchil_core_ir::{
    FunctionId, Module, Op, Opcode, ReferencedModuleVars, SideTable, Use, ValueId,
};
use orchil_core_transform::Error;

use crate::dialect::CONSTANT;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let reached = ReferencedModuleVars::new(module, |var| is_passed(module, var));
    for call in module.find_codes(&[Opcode::Call]) {
        if let Op::Call(callee) = module.op(call) {
            for &var in reached.of(callee) {
                module.push_operand(call, var);
            }
        }
    }

    let mut uses = SideTable::<FunctionId, Vec<Use>>::new();
    let passed = module.module_vars().filter(|&var| is_passed(module, var));
    for user in passed.flat_map(|var| module.uses(var)) {
        let function = module.function_of(user.inst);
        if let Some(helper) = function.filter(|&it| module[it].entry_point.is_none()) {
            uses[helper].push(user);
        }
    }
    let is_helper = |&function: &FunctionId| !uses[function].is_empty();
    for helper in module.functions().filter(is_helper).collect::<Vec<_>>() {
        // Both lists have the variables in order of declaration.
        let mut uses = uses[helper].iter().peekable();
        for &var in reached.of(helper) {
            let param = module.add_param(helper, module.ty(var));
            module.copy_name(var, param);
            while let Some(user) = uses.next_if(|it| module.operand(it.inst, it.index) == var) {
                module.set_operand(user.inst, user.index, param);
            }
        }
    }
    Ok(())
}

fn is_passed(module: &Module, var: ValueId) -> bool {
    module.attributes(var).dialect_value(&CONSTANT).is_none()
}
