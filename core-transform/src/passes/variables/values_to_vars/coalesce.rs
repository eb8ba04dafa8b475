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
use orchil_core_ir::{BlockId, FunctionId, InstId, Module, Op, Position, ValueId};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::liveness::interference;
use super::web::{Copy, Web, copied_variable};

/// Variables that become one, or their numbers.
type Class<T = usize> = SmallVec<[T; 4]>;

/// Removes what copies it can from the web of a function.
pub(super) fn coalesce(module: &mut Module, function: FunctionId, web: &mut Web) {
    if web.copies.is_empty() {
        return;
    }
    let Some(interference) = interference(module, module[function].body(), web) else {
        return;
    };
    // The copies that run most often go first.
    web.copies.sort_by_cached_key(|copy| {
        let around = module.constructs_around(copy.store);
        let loops = around.filter(|&it| module.op(it) == Op::Loop);
        (Reverse(loops.count()), copy.store)
    });
    for class in classes(&web.copies, interference) {
        let mut vars: Class<_> = class.iter().map(|&number| web.vars[number]).collect();
        vars.sort_unstable();
        join(module, &vars);
    }
    for &Copy { store, .. } in &web.copies {
        if copied_variable(module, store, |it| it == module.operand(store, 0)).is_some() {
            let loaded = module.operand(store, 1);
            module.destroy(store);
            if let Some(load) = module.def(loaded).filter(|_| !module.is_used(loaded)) {
                module.destroy(load);
            }
        }
    }
}

/// Merges the two ends of each copy in turn, unless their classes interfere.
fn classes(copies: &[Copy], mut interference: Vec<FixedBitSet>) -> impl Iterator<Item = Class> {
    // A class, and all that it interferes with, is kept under the number of one of its members.
    let mut class_of: Vec<_> = (0..interference.len()).collect();
    let mut classes: Vec<Class> = class_of.iter().map(|&number| smallvec![number]).collect();
    for copy in copies {
        let [kept, merged] = copy.ends.map(|end| class_of[end]);
        if let Ok([a, b]) = interference.get_disjoint_mut([kept, merged])
            && !classes[kept].iter().any(|&member| b.contains(member))
            && !classes[merged].iter().any(|&member| a.contains(member))
        {
            a.union_with(b);
            for member in std::mem::take(&mut classes[merged]) {
                class_of[member] = kept;
                classes[kept].push(member);
            }
        }
    }
    classes.into_iter().filter(|class| class.len() > 1)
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
    if module.parent(a) == module.parent(b) {
        return module.parent(a);
    }
    let blocks_around = |inst| module.outwards(inst).filter_map(|it| module.parent(it));
    let around_a: FxHashSet<_> = blocks_around(a).collect();
    blocks_around(b).find(|block| around_a.contains(block))
}
