//! Removes what cannot affect the shader's results: functions that no entry point reaches, values
//! and variables that nothing uses, and local or private variables that are only written.
//!
//! ```text
//! %unused:ptr<private, f32> = var
//! %sum:f32 = add %a, %b          =>    ret %a
//! store %unused, %sum
//! ret %a
//! ```

use orchil_core_ir::{
    AddressSpace, Effects, FunctionId, FunctionTable, InstId, Module, Op, Opcode, ValueId,
};

use smallvec::SmallVec;

use crate::Error;
use crate::shader_io::shades_samples;

type Stores = SmallVec<[InstId; 16]>;

/// Removes dead code. Specialization constants stay, since a host may set them. A module without
/// entry points keeps all its functions.
pub fn dead_code(module: &mut Module) -> Result<(), Error> {
    remove_unreached_functions(module);
    let mut pending = module.find_where(&[Opcode::Var], |var| may_be_unread(module, var));
    module.unused_results().for_each(|inst| pending.push(inst));
    let mut stores = Stores::new();
    let mut emptied = Vec::new();
    // A variable that loses a load is checked again once for each round, not once for each load.
    let mut rounds = 0..MAX_ROUNDS;
    while !pending.is_empty() && rounds.next().is_some() {
        while let Some(inst) = pending.pop() {
            if module.is_alive(inst) && module.op(inst) == Op::Var && is_own(module, inst) {
                find_unread_stores(module, inst, &mut stores);
                for &store in &stores {
                    remove(module, store, &mut pending, &mut emptied);
                }
                stores.clear();
            }
            if is_unused(module, inst) {
                remove(module, inst, &mut pending, &mut emptied);
            }
        }
        emptied.sort_unstable();
        emptied.dedup();
        pending.append(&mut emptied);
    }
    Ok(())
}

/// Chains of variables that only feed each other are rarely longer, and what stays is harmless.
const MAX_ROUNDS: u32 = 8;

pub(crate) fn remove_unreached_functions(module: &mut Module) {
    // Without recursion, an unreached function means that some function has no caller at all.
    let has_reason = |id: FunctionId| module[id].entry_point.is_some() || module.is_called(id);
    if module.functions().all(has_reason) || module.entry_points().next().is_none() {
        return;
    }
    let mut is_reached = FunctionTable::default();
    for function in module.reached_from(&module.entry_points().collect::<Vec<_>>()) {
        is_reached[function] = true;
    }
    let unreached: Vec<_> = module.functions().filter(|&id| !is_reached[id]).collect();
    for function in unreached {
        module.destroy_function(function);
    }
}

#[inline]
fn is_unused(module: &Module, inst: InstId) -> bool {
    module
        .result(inst)
        .is_some_and(|result| !module.is_used(result))
        && module.is_alive(inst)
        && module.op(inst) != Op::Override
        && !module.effects(inst).contains(Effects::WRITES)
        && !module.operands(inst).first().is_some_and(|&base| {
            is_initialized_output(module, base) || sets_sample_rate(module, base)
        })
}

/// Even an idle use of such an input makes a fragment shader run once for each sample.
fn sets_sample_rate(module: &Module, value: ValueId) -> bool {
    module.space(value) == Some(AddressSpace::Input) && shades_samples(module.attributes(value))
}

/// Whether a value is an output with an initial value. An entry point outputs only the variables
/// that it reaches, so even an unused load of such a variable must stay.
pub(crate) fn is_initialized_output(module: &Module, value: ValueId) -> bool {
    module.space(value) == Some(AddressSpace::Output)
        && module
            .def(value)
            .is_some_and(|def| module.op(def) == Op::Var && !module.operands(def).is_empty())
}

/// Destroys an instruction. What it used goes to `pending` if nothing else does, and a variable
/// that it loaded goes to `less_read`.
fn remove(
    module: &mut Module,
    inst: InstId,
    pending: &mut Vec<InstId>,
    less_read: &mut Vec<InstId>,
) {
    let operands = module.operands_vec(inst);
    if module.op(inst) == Op::Load {
        let root = module.def(module.root_of(operands[0]));
        less_read.extend(root.filter(|&root| module.op(root) == Op::Var));
    }
    module.destroy(inst);
    for &value in operands.iter().filter(|&&value| !module.is_used(value)) {
        pending.extend(module.def(value));
    }
}

#[inline]
fn is_own(module: &Module, var: InstId) -> bool {
    let pointer = module.types.as_pointer(module.result_ty(var));
    pointer.is_some_and(|it| matches!(it.space, AddressSpace::Function | AddressSpace::Private))
}

/// Whether a variable is local or private, and its latest use is no load. A load that is removed
/// brings the variable up again.
#[inline]
fn may_be_unread(module: &Module, var: InstId) -> bool {
    let latest = module.result(var).and_then(|it| module.uses(it).next());
    is_own(module, var) && latest.is_some_and(|user| module.op(user.inst) != Op::Load)
}

/// Fills `stores` with all stores to a variable, if nothing else reaches it.
fn find_unread_stores(module: &Module, var: InstId, stores: &mut Stores) {
    let Some(pointer) = module.result(var) else {
        return;
    };
    for user in module.final_uses(pointer) {
        match module.op(user.inst) {
            Op::Store => stores.push(user.inst),
            _ => return stores.clear(),
        }
    }
}
