//! Numbers the uses of one image alike in all stages, for targets that bind it with its sampler.

use std::collections::BTreeSet;

use orchil_core_ir::Binding;

use super::{Declaration, Origin, Placement};

/// What sets one use of an image apart from the others, where each takes slots of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Pairing {
    /// The sampler's place in the input, if it is a resource of its own.
    pub sampler: Option<Binding>,
    /// Which one of an array of samplers it is, if the index is constant.
    pub element: Option<u32>,
    /// Whether it compares depths.
    pub compares: bool,
}

/// Gives each paired resource and declaration the rank of its pairing as its alias.
pub(super) fn number(resources: &mut [Placement], declared: &mut [Declaration]) {
    let own = resources.iter().map(|it| (it.origin, it.pairing));
    let others = declared.iter().map(|it| (it.origin, it.pairing));
    let all = own.chain(others).filter(|(_, pairing)| pairing.is_some());
    let all = Vec::from_iter(all.collect::<BTreeSet<_>>());
    let rank = |origin: Origin, pairing: Option<Pairing>| {
        let position = all.binary_search(&(origin, pairing)).ok()?;
        Some((position - all.partition_point(|&(other, _)| other < origin)) as u32)
    };
    for resource in resources {
        resource.alias = rank(resource.origin, resource.pairing).unwrap_or(0);
    }
    for one in declared.iter_mut() {
        one.alias = rank(one.origin, one.pairing).unwrap_or(one.alias);
    }
    Declaration::sort(declared);
}
