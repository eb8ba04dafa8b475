//! Turns the results and parameters of constructs into variables, for targets without phis.
//!
//! ```text
//! %r:f32 = if $if1 %c {            %r:ptr<function, f32> = var
//!   $B2: { exit $if1 1.0f }        if $if1 %c {
//!   $B3: { exit $if1 2.0f }   =>     $B2: { store %r, 1.0f  exit $if1 }
//! }                                  $B3: { store %r, 2.0f  exit $if1 }
//! ret %r                           }
//!                                  %1:f32 = load %r
//!                                  ret %1
//! ```
//!
//! Each use loads afresh, directly before its instruction. That is safe because only jumps write
//! these variables, and a jump's loads all come before its stores: phis assign in parallel.
//!
//! So that the result reads like source, loops first get the shape of a `for` (`counted_loops`), and
//! afterwards the variables that only copy each other become one (`coalesce`).

mod coalesce;
mod counted_loops;
mod liveness;
mod loop_variables;
mod web;

use std::collections::BTreeMap;

use orchil_core_ir::{BlockId, Builder, FunctionId, InstId, Module, Op, Opcode, Position, ValueId};
use smallvec::SmallVec;

use self::loop_variables::Sharing;
use self::web::Web;
use crate::Error;

type Values = SmallVec<[ValueId; 8]>;

/// Leaves no construct with results or block parameters.
pub fn values_to_vars(module: &mut Module) -> Result<(), Error> {
    let opcodes = [Opcode::If, Opcode::Loop, Opcode::Switch];
    let constructs = module.find_where(&opcodes, |construct| has_phis(module, construct));
    if constructs.is_empty() {
        return Ok(());
    }
    // All loops are reshaped while the values around them are still values.
    let reshape = |&construct: &InstId| counted_loops::reshape(module, construct);
    let counters: Vec<_> = constructs.iter().map(reshape).collect();

    let mut phis = BTreeMap::<FunctionId, Vec<ValueId>>::new();
    for (construct, counter) in constructs.into_iter().zip(counters) {
        let vars = replace_phis(module, construct);
        if let Some(counter) = counter {
            initialize_last(module, construct, vars[counter]);
        }
        if let Some(function) = module.function_of(construct) {
            phis.entry(function).or_default().extend(vars);
        }
    }
    let mut web = Web::new(module);
    for (function, phis) in phis {
        web.spin(module, &phis);
        coalesce::coalesce(module, function, &mut web);
    }
    Ok(())
}

/// Leaves one construct without results or block parameters.
pub(crate) fn construct_values_to_vars(module: &mut Module, construct: InstId) {
    if has_phis(module, construct) {
        replace_phis(module, construct);
    }
}

fn has_phis(module: &Module, construct: InstId) -> bool {
    let has_params = |&block: &BlockId| !module.block_params(block).is_empty();
    !module.results(construct).is_empty() || module.blocks(construct).iter().any(has_params)
}

/// Moves the store that starts a counter next to its loop, where the head of a `for` can take it.
fn initialize_last(module: &mut Module, looped: InstId, counter: ValueId) {
    let mut users = module.uses(counter).map(|user| user.inst);
    let is_initial = |&user: &InstId| {
        module.op(user) == Op::Store && module.parent(user) == module.parent(looped)
    };
    let initial = users.find(is_initial);
    drop(users);
    if let Some(store) = initial {
        module.place(store, Position::Before(looped));
    }
}

/// Gives the variables: those of each block's parameters in turn, then those of the results.
fn replace_phis(module: &mut Module, construct: InstId) -> Values {
    // All loads are made before any jump becomes a row of stores.
    let blocks = SmallVec::<[BlockId; 4]>::from_slice(module.blocks(construct));
    let sharing = Sharing::of(module, construct);
    let results = Values::from_slice(module.results(construct));
    let mut params: SmallVec<[Values; 2]> = SmallVec::new();
    for (index, &block) in blocks.iter().enumerate() {
        let values = Values::from_slice(module.block_params(block));
        let shared = params
            .first()
            .filter(|_| index == 1)
            .map_or(&[][..], |body| body);
        params.push(make_vars(module, construct, &values, |at| {
            sharing.continuing(at, shared)
        }));
    }
    let results = make_vars(module, construct, &results, |at| {
        sharing.result(at, &params[0])
    });
    match module.op(construct) {
        Op::Loop => pass(module, construct, 0, &params[0]),
        Op::Switch => pass(module, construct, 1, &params.concat()),
        _ => {}
    }

    for jump in module.jumps(construct) {
        match module.op(jump) {
            Op::Exit(_) => pass(module, jump, 0, &results),
            Op::Continue(_) => pass(module, jump, 0, &params[1]),
            Op::NextIteration(_) => pass(module, jump, 0, &params[0]),
            Op::BreakIf(_) => {
                // A result that shares a variable gets the value that the next iteration would.
                let own = |(index, _): &(usize, _)| sharing.result(*index, &params[0]).is_none();
                let mut operands = module.operands_vec(jump);
                let leaving: Values = operands.drain(1 + params[0].len()..).collect();
                let mut vars = params[0].clone();
                for (index, &var) in results.iter().enumerate().filter(own) {
                    operands.push(leaving[index]);
                    vars.push(var);
                }
                module.set_operands(jump, &operands);
                pass(module, jump, 1, &vars);
            }
            _ => {}
        }
    }
    for (&block, next) in blocks.iter().zip(&params[1..]) {
        let last = module.last_inst(block);
        if let Some(jump) = last.filter(|&last| module.op(last) == Op::Fallthrough(construct)) {
            pass(module, jump, 0, next);
        }
    }
    module.retain_results(construct, |_| false);
    for block in blocks {
        module.retain_block_params(block, |_| false);
    }
    let mut all = Values::new();
    (params.iter().chain([&results])).for_each(|vars| all.extend_from_slice(vars));
    all
}

/// Finds or declares a variable for each value, and makes the value's uses load it.
fn make_vars(
    module: &mut Module,
    construct: InstId,
    values: &[ValueId],
    existing: impl Fn(usize) -> Option<ValueId>,
) -> Values {
    let make = |(index, &value): (usize, &ValueId)| {
        let ty = module.ty(value);
        let var =
            existing(index).unwrap_or_else(|| Builder::before(module, construct).var(ty, None));
        if module.name(var).is_none() {
            module.copy_name(value, var);
        }
        for user in module.uses_vec(value) {
            let loaded = Builder::before(module, user.inst).load(var);
            module.set_operand(user.inst, user.index, loaded);
        }
        var
    };
    values.iter().enumerate().map(make).collect()
}

/// Stores the operands from `first` on in `vars`, and removes them from the instruction.
fn pass(module: &mut Module, inst: InstId, first: usize, vars: &[ValueId]) {
    let operands = module.operands_vec(inst);
    let passed = vars.iter().copied().zip(operands[first..].iter().copied());
    // Only this pass reads these variables, with a load of its own for this very operand.
    let keeps_value = |&(var, value): &(ValueId, ValueId)| {
        let def = module.def(value);
        def.is_some_and(|def| module.op(def) == Op::Load && module.operand(def, 0) == var)
    };
    let changes: SmallVec<[_; 8]> = passed.filter(|pair| !keeps_value(pair)).collect();
    module.set_operands(inst, &operands[..first]);
    for (var, value) in changes {
        Builder::before(module, inst).store(var, value);
    }
}
