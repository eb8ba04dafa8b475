//! Lists all that needs slots: the resources of the module, and the declarations that reserve some.

use std::fmt;
use std::ops::Range;

use orchil_core_ir::{Binding, Name};

use super::placement::describe;
use super::{
    Declaration, Kind, Options, Origin, Placement, Reservation, Scheme, SlotClass, Target,
};

/// A run of slots that is wanted.
pub(super) struct Claim {
    /// The positions of the resources that get it: several if they alias, none for a declaration.
    pub(super) resources: Range<usize>,
    pub(super) name: Name,
    pub(super) origin: Origin,
    pub(super) kind: Kind,
    pub(super) class: SlotClass,
    pub(super) alias: u32,
    /// How many slots, or `None` for all that follow.
    pub(super) slots: Option<u32>,
    /// Whether it only keeps added buffers away.
    pub(super) is_avoided: bool,
    pub(super) place: Binding,
    pub(super) displaced_by: Option<Name>,
}

impl Claim {
    fn key(&self) -> (Origin, SlotClass, u32) {
        (self.origin, self.class, self.alias)
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, &self.name, self.origin)
    }
}

/// The claims of resources, declarations and containers. The resources, the declarations and the
/// result are sorted by origin and class.
pub(super) fn all(
    resources: &[Placement],
    options: &Options,
    target: &Target,
    scheme: Scheme,
) -> Vec<Claim> {
    let mut claims = of_resources(resources, target);
    let has_added = resources
        .last()
        .is_some_and(|last| !matches!(last.origin, Origin::Bound(_)));
    let least = match has_added && scheme == Scheme::Keep {
        true => Reservation::Avoided,
        false => Reservation::Held,
    };
    let used = claims.len();
    let key = |one: &Declaration| (one.origin, one.class, one.alias);
    for same in (options.declared).chunk_by(|one, next| key(one) == key(next)) {
        let reserved = of_declarations(same, target, least);
        match claims[..used].binary_search_by_key(&key(&same[0]), Claim::key) {
            Ok(found) => {
                let claim = &mut claims[found];
                claim.kind = same[0].kind;
                if let Some(held) = reserved.filter(|reserved| !reserved.is_avoided) {
                    claim.slots = more(claim.slots, held.slots);
                }
            }
            Err(_) => claims.extend(reserved),
        }
    }
    claims.extend((options.containers.iter()).map(|(&set, &slot)| of_container(set, slot)));
    if claims.len() > used {
        claims.sort_by_key(Claim::key);
    }
    claims
}

fn of_resources(resources: &[Placement], target: &Target) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::with_capacity(resources.len());
    for (index, resource) in resources.iter().enumerate() {
        let is_alias =
            |last: &&mut Claim| (last.origin, last.class) == (resource.origin, resource.class);
        let alias = match claims.last_mut().filter(is_alias) {
            Some(last)
                if matches!(last.origin, Origin::Bound(_))
                    && last.slots == resource.slots
                    && target.aliasing_classes.contains(&last.class) =>
            {
                last.resources.end += 1;
                continue;
            }
            Some(last) => resource.alias.max(last.alias + 1),
            None => resource.alias,
        };
        claims.push(Claim {
            resources: index..index + 1,
            name: resource.name.clone(),
            origin: resource.origin,
            kind: resource.kind,
            class: resource.class,
            alias,
            slots: resource.slots,
            is_avoided: false,
            place: Binding::default(),
            displaced_by: None,
        });
    }
    claims
}

/// The one claim of the declarations at one place, if any of them reserves at `least` so much.
fn of_declarations(same: &[Declaration], target: &Target, least: Reservation) -> Option<Claim> {
    let strongest = same.iter().map(|one| one.reservation).max();
    let strongest = strongest.filter(|&strongest| strongest >= least)?;
    let strong = same.iter().filter(|one| one.reservation == strongest);
    let counts = strong.map(|one| one.count);
    let first = &same[0];
    Some(Claim {
        resources: 0..0,
        name: first.name.clone(),
        origin: first.origin,
        kind: first.kind,
        class: first.class,
        alias: first.alias,
        slots: match target.arrays_take_slots {
            true => counts.reduce(more)?,
            false => Some(1),
        },
        is_avoided: strongest == Reservation::Avoided,
        place: Binding::default(),
        displaced_by: None,
    })
}

fn of_container(set: u32, slot: u32) -> Claim {
    Claim {
        resources: 0..0,
        name: format!("set{set}").into(),
        origin: Origin::Container(set),
        kind: Kind::AddedBuffer,
        class: SlotClass::Buffer,
        alias: 0,
        slots: Some(1),
        is_avoided: false,
        place: Binding::new(0, slot),
        displaced_by: None,
    }
}

/// The larger of two counts, of which `None` is unbounded.
fn more(one: Option<u32>, other: Option<u32>) -> Option<u32> {
    Some(one?.max(other?))
}
