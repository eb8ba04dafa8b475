//! Turns `kill` into `demote` and a return, for targets whose discard goes on running.
//!
//! A demoted invocation's writes are dropped, so callers need to return at once only where a loop
//! might never end or other lanes might notice. A flag tells them, and is left out otherwise.
//!
//! ```text
//! kill                          demote
//!                               store %discarded, true
//!                               ret
//!                         =>
//! call %may_kill                call %may_kill
//! loop ...                      if (load %discarded) { ret }
//!                               loop ...
//! ```

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, Effects, FunctionId, InstId, Module, Op, Opcode, Position,
    SideTable, TypeId, ValueId,
};

use crate::Error;

/// Replaces every `kill`.
pub fn propagate_kill(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Kill) {
        return Ok(());
    }
    let kills = module.find_codes(&[Opcode::Kill]);
    for &kill in &kills {
        Builder::before(module, kill).effect(Op::Demote, &[]);
    }
    let calls = calls_that_may_stop(module, &kills, false);
    let flag = (!calls.is_empty()).then(|| add_flag(module, "discarded"));
    return_from(module, &kills, &calls, flag);
    Ok(())
}

/// Makes each of the terminators `stops` return from every function up to and including the entry
/// point. Gives a private variable of this name, which says whether one of them was reached.
pub fn return_through_callers(module: &mut Module, stops: &[InstId], name: &str) -> ValueId {
    let calls = calls_that_may_stop(module, stops, true);
    let flag = add_flag(module, name);
    return_from(module, stops, &calls, Some(flag));
    flag
}

fn add_flag(module: &mut Module, name: &str) -> ValueId {
    let root = module.root();
    let mut b = Builder::at_end(module, root);
    let flag = b.module_var(
        name,
        AddressSpace::Private,
        TypeId::BOOL,
        Attributes::default(),
    );
    let initial = b.value(false);
    if let Some(declaration) = module.def(flag) {
        module.push_operand(declaration, initial);
    }
    flag
}

/// The calls that may reach one of `stops`, and after which it matters: something follows that
/// could loop or talk to other lanes, or, if `writes_matter`, that writes shared state.
fn calls_that_may_stop(module: &Module, stops: &[InstId], writes_matter: bool) -> Vec<InstId> {
    let mut may_stop = SideTable::<FunctionId, bool>::new();
    for function in stops.iter().filter_map(|&stop| module.function_of(stop)) {
        may_stop[function] = true;
    }
    let mut checked = Vec::new();
    let callees = module.callees();
    for function in module.callees_first() {
        if !callees[function].iter().any(|&callee| may_stop[callee]) {
            continue;
        }
        let mut unchecked = Vec::new();
        for inst in module.walk(module[function].body()) {
            let op = module.op(inst);
            let matters = op == Op::Loop
                || op.effects().contains(Effects::CONVERGENT)
                || (writes_matter && op.effects().contains(Effects::WRITES));
            if matters {
                checked.append(&mut unchecked);
            }
            if let Op::Call(callee) = op
                && may_stop[callee]
            {
                may_stop[function] = true;
                match module
                    .constructs_around(inst)
                    .any(|outer| module.op(outer) == Op::Loop)
                {
                    true => checked.push(inst),
                    false => unchecked.push(inst),
                }
            }
        }
    }
    checked
}

/// The outermost loop whose continuing block holds the instruction.
fn continued_loop(module: &Module, inst: InstId) -> Option<InstId> {
    let continued = module.outwards(inst).filter_map(|inner| {
        let outer = module.enclosing(inner)?;
        let is_loop = module.op(outer) == Op::Loop;
        (is_loop && module.parent(inner) == Some(module.blocks(outer)[1])).then_some(outer)
    });
    continued.last()
}

/// What the function around an instruction returns when it stops early.
fn dummy_result(module: &mut Module, inst: InstId) -> Option<ValueId> {
    let ty = module[module.function_of(inst)?].return_type;
    (ty != TypeId::VOID).then(|| module.zero(ty))
}

fn return_from(module: &mut Module, stops: &[InstId], calls: &[InstId], flag: Option<ValueId>) {
    for &stop in stops {
        let result = dummy_result(module, stop);
        let mut b = Builder::before(module, stop);
        if let Some(flag) = flag {
            b.store(flag, true);
        }
        b.ret(result);
        module.destroy(stop);
    }
    let Some(flag) = flag else { return };
    for &call in calls {
        let result = dummy_result(module, call);
        // Nothing may leave a continuing block, so test wherever that block leads.
        let positions = match continued_loop(module, call) {
            Some(outer) => vec![
                Position::Start(module.blocks(outer)[0]),
                Position::After(outer),
            ],
            None => vec![Position::After(call)],
        };
        for position in positions {
            let mut b = Builder::new(module, position);
            let has_stopped = b.load(flag);
            b.when(has_stopped, |b| {
                b.ret(result);
            });
        }
    }
}
