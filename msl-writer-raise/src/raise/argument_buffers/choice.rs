//! Decides which sets are argument buffers: those that the user names, and those whose resources
//! slots cannot hold.

use std::collections::{BTreeMap, BTreeSet};

use orchil_core_ir::{Module, Type, ValueId};
use orchil_core_transform::bindings::{Declaration, Limit, descriptor_count};

use crate::raise::bindings::{CLASSES, LIMITS, SAMPLER_SLOTS, slot_class};
use crate::raise::needs::Needs;
use crate::target::{Since, Version};
use crate::{ArgumentTier, Options};

/// From Metal 3 on, the host can write resources past the end of the declared struct.
pub(super) const OPEN_ARRAYS: Since = Since::both(Version::V3_0);

/// The resources that the shader and its linked stages declare, unless no set can become an
/// argument buffer.
pub(in crate::raise) fn declarations(module: &Module, options: &Options) -> Vec<Declaration> {
    let resources = || {
        module
            .module_vars()
            .filter(|&it| module.attributes(it).binding.is_some())
    };
    let total = resources().try_fold(0u32, |sum, var| {
        sum.checked_add(count(module, var, options)?)
    });
    let surely_fits = total.is_some_and(|total| total <= SAMPLER_SLOTS)
        && !resources().any(|var| is_array_of_scenes(module, var));
    match surely_fits && !options.argument_buffers.chooses_any() {
        true => Vec::new(),
        false => [
            &options.bindings.declared[..],
            &Declaration::all(module, CLASSES),
        ]
        .concat(),
    }
}

/// Whether an argument buffer can hold an array without a length.
pub(super) fn has_open_arrays(options: &Options, needs: &Needs) -> bool {
    options.argument_buffers.tier != ArgumentTier::One && needs.has(OPEN_ARRAYS)
}

pub(super) fn is_chosen(options: &Options, set: u32) -> bool {
    let chosen = &options.argument_buffers;
    chosen.all_sets || chosen.sets.iter().any(|it| it.set == set)
}

/// The other sets that must be argument buffers, for what the module still uses.
pub(super) fn sets_in_need(module: &Module, options: &Options, needs: &Needs) -> BTreeSet<u32> {
    let mut needed = BTreeSet::new();
    if options.argument_buffers.tier == ArgumentTier::One {
        return needed;
    }
    for var in module.module_vars() {
        let is_open = count(module, var, options).is_none() && has_open_arrays(options, needs);
        if is_open || is_array_of_scenes(module, var) {
            needed.extend(module.attributes(var).binding.map(|it| it.set));
        }
    }
    for limit in LIMITS {
        let mut demands = demands(module, options, limit);
        demands.retain(|&set, _| !is_chosen(options, set) && !needed.contains(&set));
        let mut total: u64 = demands.values().sum();
        let mut demands: Vec<_> = demands.into_iter().collect();
        demands.sort_by_key(|&(_, slots)| slots);
        while total > limit.slots.into()
            && let Some((set, slots)) = demands.pop()
        {
            needed.insert(set);
            total -= slots;
        }
    }
    needed.retain(|&set| !is_chosen(options, set));
    needed
}

/// How many slots of one class each set would take.
fn demands(module: &Module, options: &Options, limit: &Limit) -> BTreeMap<u32, u64> {
    let of_class = (module.module_vars()).filter(|&it| slot_class(module, it) == Some(limit.class));
    let slots = |var| {
        Some((
            module.attributes(var).binding?,
            count(module, var, options)?,
        ))
    };
    // Aliases count once.
    let by_binding: BTreeMap<_, _> = of_class.filter_map(slots).collect();
    let mut by_set = BTreeMap::new();
    for (binding, slots) in by_binding {
        *by_set.entry(binding.set).or_default() += u64::from(slots);
    }
    by_set
}

fn count(module: &Module, var: ValueId, options: &Options) -> Option<u32> {
    descriptor_count(&module.types, module.content_ty(var)).or(options.unbounded_array_length)
}

fn is_array_of_scenes(module: &Module, var: ValueId) -> bool {
    let (types, ty) = (&module.types, module.content_ty(var));
    types.as_array(ty).is_some() && types[types.innermost(ty)] == Type::AccelerationStructure
}
