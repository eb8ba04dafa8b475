//! Passes a value down the call graph as a parameter.

use orchil_core_ir::{BlockOwner, FunctionId, Functions, Module, SmallMap, ValueId, ValueKind};
use smallvec::SmallVec;

/// Gives each function that uses `value`, and each caller of such a function, a parameter of the
/// value's type and name, and makes the calls pass it on. If the value is itself a parameter, the
/// chain ends at its function.
///
/// Returns the parameters that entry points have gained.
pub fn pass_down(module: &mut Module, value: ValueId) -> SmallVec<[ValueId; 4]> {
    let mut gained = SmallVec::new();
    let only_user = only_user(module, value);
    let mut passing = Passing {
        value,
        stand_ins: SmallMap::default(),
        pending: Functions::new(),
    };
    if let ValueKind::Param(block) = module.kind(value)
        && let BlockOwner::Function(owner) = module.owner(block)
    {
        if only_user == Some(owner) {
            return gained;
        }
        passing.stand_ins.get_or_insert_with(owner, || value);
    }

    if let Some(function) = only_user {
        let stand_in = passing.stand_in(module, function);
        module.replace_all_uses(value, stand_in);
    } else {
        for user in &module.uses_vec(value) {
            if let Some(function) = module.function_of(user.inst) {
                let stand_in = passing.stand_in(module, function);
                if stand_in != value {
                    module.set_operand(user.inst, user.index, stand_in);
                }
            }
        }
    }

    while let Some(callee) = passing.pending.pop() {
        if module[callee].entry_point.is_some() {
            gained.push(passing.stand_in(module, callee));
        }
        for &call in &module.calls(callee) {
            if let Some(caller) = module.function_of(call) {
                let argument = passing.stand_in(module, caller);
                module.push_operand(call, argument);
            }
        }
    }
    gained
}

/// The function that holds all the uses of a value, if one does.
fn only_user(module: &Module, value: ValueId) -> Option<FunctionId> {
    let mut functions = module.uses(value).map(|user| module.function_of(user.inst));
    let first = functions.next()?;
    first.filter(|_| functions.all(|other| other == first))
}

struct Passing {
    value: ValueId,
    /// A hash map, since a table over all functions for each value would take quadratic time.
    stand_ins: SmallMap<FunctionId, ValueId>,
    /// The functions whose calls do not pass the value yet.
    pending: Functions,
}

impl Passing {
    fn stand_in(&mut self, module: &mut Module, function: FunctionId) -> ValueId {
        *self.stand_ins.get_or_insert_with(function, || {
            let param = module.add_param(function, module.ty(self.value));
            module.copy_name(self.value, param);
            self.pending.push(function);
            param
        })
    }
}
