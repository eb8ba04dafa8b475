//! Moves what is computed from specialization constants into the functions that use it, for targets
//! that allow few expressions at module scope. Their compilers fold it once the constants are known.
//!
//! ```text
//! %n:u32 = override 4u [@spec_id(0)]      %n:u32 = override 4u [@spec_id(0)]
//! %half:u32 = div %n, 2u                  %f = func():u32 {
//! %f = func():u32 {                  =>     %half:u32 = div %n, 2u
//!   ret %half                               ret %half
//! }                                       }
//! ```

use orchil_core_ir::{Builder, Cloner, FunctionId, InstId, Module, Op, Position, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Error;

/// Leaves at module scope only variables with constant initial values, specialization constants,
/// and extents with what they are computed from. The module has one entry point.
pub fn sink_module_code(module: &mut Module) -> Result<(), Error> {
    if (module.insts(module.root())).all(|inst| module.op(inst) == Op::Var) {
        return Ok(());
    }
    let root: Vec<InstId> = module.insts(module.root()).collect();
    move_initializers(module);
    let is_computation = |inst| !matches!(module.op(inst), Op::Var | Op::Override | Op::Extent(_));
    let order: FxHashMap<InstId, usize> = (root.iter().copied().zip(0..))
        .filter(|&(inst, _)| is_computation(inst))
        .collect();
    if !order.is_empty() {
        for function in module.functions().collect::<Vec<_>>() {
            copy_into(module, function, &order);
            Error::check_growth(module)?;
        }
    }
    for &inst in root.iter().rev().filter(|inst| order.contains_key(inst)) {
        if module.result(inst).is_none_or(|it| !module.is_used(it)) {
            module.destroy(inst);
        }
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
