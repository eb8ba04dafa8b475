//! Joins variables that are copied to each other and never hold different values at once.
//!
//! ```text
//! if %c { store %r, %x }               if %c { store %sum, %x }
//! else  { store %r, (load %sum) }  =>
//! store %sum, (load %r)
//! ```
//!
//! This is the coalescing of a register allocator. It starts from the variables that stand for phis,
//! and reaches the temporaries around them. A named variable that is assigned twice is the source's
//! own, and stays.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use orchil_core_ir::{
    AddressSpace, BlockId, FunctionId, InstFlags, InstId, Module, Op, Position, ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::{copied_variable, interference};

/// The work grows with the square of the number of variables, so a function's further copies stay.
const MAX_VARIABLES: usize = 1024;

/// A store of what was loaded from another variable. Both are given by their numbers.
struct Copy {
    store: InstId,
    ends: [usize; 2],
}

/// The variables that may be joined, and the copies between them.
#[derive(Default)]
struct Web {
    vars: Vec<ValueId>,
    numbers: FxHashMap<ValueId, usize>,
    copies: Vec<Copy>,
}

/// Variables that become one.
struct Class {
    members: FixedBitSet,
    interferes_with: FixedBitSet,
}

/// Removes what copies it can among `phis`, which are variables of one function.
pub(super) fn coalesce(module: &mut Module, function: FunctionId, phis: &[ValueId]) {
    let mut web = Web::around(module, phis);
    if web.copies.is_empty() {
        return;
    }
    let Some(interference) = interference(module, module[function].body(), &web.numbers) else {
        return;
    };
    // The copies that run most often go first.
    web.copies.sort_by_cached_key(|copy| {
        let around = module.constructs_around(copy.store);
        let loops = around.filter(|&it| module.op(it) == Op::Loop);
        (Reverse(loops.count()), copy.store)
    });
    for class in classes(&web.copies, interference) {
        let mut vars: Vec<_> = class
            .members
            .ones()
            .map(|number| web.vars[number])
            .collect();
        vars.sort_unstable();
        join(module, &vars);
    }
    for Copy { store, .. } in web.copies {
        if copied_variable(module, store) == Some(module.operand(store, 0)) {
            let loaded = module.operand(store, 1);
            module.destroy(store);
            if let Some(load) = module.def(loaded).filter(|_| !module.is_used(loaded)) {
                module.destroy(load);
            }
        }
    }
}

impl Web {
    /// Follows the copies to and from `phis`.
    fn around(module: &Module, phis: &[ValueId]) -> Self {
        let mut web = Self::default();
        let mut can_join: FxHashMap<_, _> = phis.iter().map(|&phi| (phi, true)).collect();
        let (mut pending, mut seen) = (phis.to_vec(), FxHashSet::default());
        while let Some(var) = pending.pop() {
            for store in stores_around(module, var) {
                let Some(source) = copied_variable(module, store) else {
                    continue;
                };
                let ends = [module.operand(store, 0), source];
                for end in ends {
                    can_join.entry(end).or_insert_with(|| {
                        let is_temporary = is_temporary(module, end);
                        pending.extend(is_temporary.then_some(end));
                        is_temporary
                    });
                }
                // A flag such as that for relaxed precision holds for all that a variable holds.
                let [to, from] = ends.map(|end| module.def(end).map(|var| module.flags(var)));
                if ends.iter().all(|end| can_join[end]) && to == from && seen.insert(store) {
                    let ends = ends.map(|end| web.number(end));
                    web.copies.push(Copy { store, ends });
                }
                if web.vars.len() >= MAX_VARIABLES {
                    return web;
                }
            }
        }
        web
    }

    fn number(&mut self, var: ValueId) -> usize {
        *self.numbers.entry(var).or_insert_with(|| {
            self.vars.push(var);
            self.vars.len() - 1
        })
    }
}

/// The stores to a variable, and those of what is loaded from it, oldest first.
fn stores_around(module: &Module, var: ValueId) -> Vec<InstId> {
    let accesses = || module.uses(var).map(|user| user.inst);
    let loaded = accesses().filter_map(|access| module.result(access));
    let users = loaded.flat_map(|value| module.uses(value).map(|user| user.inst));
    let is_store = |&inst: &InstId| module.op(inst) == Op::Store;
    let mut stores: Vec<_> = accesses().chain(users).filter(is_store).collect();
    stores.sort_unstable();
    stores
}

/// Whether a pointer is a local variable that only carries whole values from one place to another.
fn is_temporary(module: &Module, pointer: ValueId) -> bool {
    let is_local = |var| module.op(var) == Op::Var && module.operands(var).is_empty();
    let users = || module.uses(pointer).map(|user| user.inst);
    let is_whole = |user| {
        matches!(module.op(user), Op::Load | Op::Store)
            && !module.flags(user).contains(InstFlags::VOLATILE)
    };
    module.space(pointer) == Some(AddressSpace::Function)
        && module.def(pointer).is_some_and(is_local)
        && module.types.is_data(module.content_ty(pointer))
        && module.attributes(pointer).is_empty()
        && users().all(is_whole)
        && (module.name(pointer).is_none()
            || users().filter(|&user| module.op(user) == Op::Store).count() == 1)
}

/// Merges the two ends of each copy in turn, unless their classes interfere.
fn classes(copies: &[Copy], interference: Vec<FixedBitSet>) -> impl Iterator<Item = Class> {
    let count = interference.len();
    let alone = |(number, interferes_with)| {
        let mut members = FixedBitSet::with_capacity(count);
        members.insert(number);
        Class {
            members,
            interferes_with,
        }
    };
    let mut classes: Vec<_> = interference.into_iter().enumerate().map(alone).collect();
    let mut class_of: Vec<_> = (0..count).collect();
    for copy in copies {
        let [kept, merged] = copy.ends.map(|end| class_of[end]);
        if let Ok([a, b]) = classes.get_disjoint_mut([kept, merged])
            && a.members.is_disjoint(&b.interferes_with)
            && b.members.is_disjoint(&a.interferes_with)
        {
            b.members.ones().for_each(|number| class_of[number] = kept);
            a.members.union_with(&b.members);
            a.interferes_with.union_with(&b.interferes_with);
            b.members.clear();
        }
    }
    classes.into_iter()
}

/// Replaces variables by the first of them, declared where all their uses see it.
fn join(module: &mut Module, vars: &[ValueId]) {
    let &[kept, ref others @ ..] = vars else {
        return;
    };
    let Some(declaration) = module.def(kept) else {
        return;
    };
    for &other in others {
        let Some(replaced) = module.def(other) else {
            continue;
        };
        if let Some(block) = common_block(module, declaration, replaced) {
            module.place(declaration, Position::Start(block));
        }
        if module.name(kept).is_none() {
            module.copy_name(other, kept);
        }
        module.replace_inst(replaced, kept);
    }
}

/// The innermost block that holds both instructions.
fn common_block(module: &Module, a: InstId, b: InstId) -> Option<BlockId> {
    let blocks_around = |inst| module.outwards(inst).filter_map(|it| module.parent(it));
    let around_a: FxHashSet<_> = blocks_around(a).collect();
    blocks_around(b).find(|block| around_a.contains(block))
}
