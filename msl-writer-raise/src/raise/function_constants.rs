//! Leaves only function constants and variables at program scope.
//!
//! A function constant cannot size an array, so those that do are fixed at their defaults.
//! Metal allows few expressions at program scope, so what is computed from specialization constants
//! moves into the functions that use it. Metal's compiler folds it once the constants are known.
//!
//! ```text
//! %n:u32 = override 4u [@spec_id(0)]      %n:u32 = override 4u [@spec_id(0)]
//! %half:u32 = div %n, 2u                  %f = func():u32 {
//! %f = func():u32 {                         %half:u32 = div %n, 2u
//!   ret %half                               ret %half
//! }                                       }
//! ```

use orchil_core_ir::{Builder, Cloner, FunctionId, InstId, Module, Op, Opcode, Position, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::specialize::{self, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

const FUNCTION_CONSTANTS: u32 = 1 << 16;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if (module.insts(module.root())).all(|inst| module.op(inst) == Op::Var) {
        return Ok(());
    }
    specialize::run(
        module,
        &specialize::Options::new(Vec::new(), Scope::ArrayLengths),
    )?;
    fix_threadgroup_size(module)?;
    let root: Vec<InstId> = module.insts(module.root()).collect();
    move_initializers(module);
    let order: FxHashMap<InstId, usize> = (root.iter().copied().zip(0..))
        .filter(|&(inst, _)| is_computation(module, inst))
        .collect();
    if !order.is_empty() {
        for function in module.functions().collect::<Vec<_>>() {
            copy_into(module, function, &order);
            Error::check_growth(module)?;
        }
    }
    for &inst in root.iter().rev().filter(|inst| order.contains_key(inst)) {
        module.destroy(inst);
    }
    if module.has(Opcode::Override) {
        claim_indices(module)?;
    }
    Ok(())
}

fn is_computation(module: &Module, inst: InstId) -> bool {
    !matches!(module.op(inst), Op::Var | Op::Override)
}

/// The size is no part of a kernel, so it is only reported, as the defaults make it. What the
/// shader computes from the same constants still follows them.
fn fix_threadgroup_size(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Extent) {
        return Ok(());
    }
    let mut fixed = module.clone();
    specialize::run(&mut fixed, &specialize::Options::default())?;
    for entry in fixed.entry_points() {
        module[entry]
            .entry_point
            .clone_from(&fixed[entry].entry_point);
    }
    for extent in module.find_codes(&[Opcode::Extent]) {
        module.destroy(extent);
    }
    Ok(())
}

/// Makes the entry point store each initial value that is no constant.
fn move_initializers(module: &mut Module) {
    let Some(entry) = module.entry_points().next() else {
        return;
    };
    for var in module.module_vars().collect::<Vec<_>>() {
        if let Some(inst) = module.def(var)
            && let &[initial] = module.operands(inst)
            && !module.is_constant(initial)
        {
            module.set_operands(inst, &[]);
            let start = Position::Start(module[entry].body());
            Builder::new(module, start).store(var, initial);
        }
    }
}

fn copy_into(module: &mut Module, function: FunctionId, order: &FxHashMap<InstId, usize>) {
    let body = module[function].body();
    let source =
        |module: &Module, value: ValueId| module.def(value).filter(|it| order.contains_key(it));
    let uses_any = |&inst: &InstId| {
        module
            .operands(inst)
            .iter()
            .any(|&it| source(module, it).is_some())
    };
    let users: Vec<InstId> = module.walk(body).filter(uses_any).collect();

    let mut needed = FxHashSet::default();
    let mut pending = users.clone();
    while let Some(inst) = pending.pop() {
        let sources = module
            .operands(inst)
            .iter()
            .filter_map(|&it| source(module, it));
        pending.extend(sources.filter(|&source| needed.insert(source)));
    }
    let mut needed: Vec<InstId> = needed.into_iter().collect();
    needed.sort_unstable_by_key(|inst| order[inst]);

    let mut cloner = Cloner::new();
    let mut position = Position::Start(body);
    for inst in needed {
        position = Position::After(cloner.inst(module, inst, position));
    }
    for user in users {
        let operands = module.operands_vec(user).into_iter();
        let copies: Vec<ValueId> = operands.map(|it| cloner.value(it)).collect();
        module.set_operands(user, &copies);
    }
}

/// Drops the constants that nothing uses, and checks that the others can have their ids as indices.
fn claim_indices(module: &mut Module) -> Result<(), Error> {
    let mut taken = FxHashSet::default();
    for inst in module.find_codes(&[Opcode::Override]) {
        let used = module.result(inst).filter(|&it| module.is_used(it));
        match used.and_then(|it| module.attributes(it).spec_id) {
            None => module.replace_inst(inst, module.operand(inst, 0)),
            Some(id) if id < FUNCTION_CONSTANTS && taken.insert(id) => {}
            Some(id) => {
                return Err(Error::unsupported(
                    format!("the specialization constant id {id}"),
                    "function constants need distinct indices below 65536; renumber it or give it a value",
                ));
            }
        }
    }
    Ok(())
}
