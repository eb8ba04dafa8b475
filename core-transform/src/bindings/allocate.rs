//! Chooses a place for each resource, so that no two overlap.

use std::collections::BTreeMap;
use std::ops::Range;

use orchil_core_ir::{Binding, Module};
use rustc_hash::FxHashMap;

use super::claim::{self, Claim};
use super::{BindingError, Options, Origin, Placement, Reservation, Scheme, SlotClass, Target};

/// How far a displaced resource moves, in spaces.
const SPACE_STEP: u32 = 100;
/// How many times it moves before the overlap counts as a clash.
const MAX_MOVES: u32 = 256;

/// How a resource gets its place. Earlier kinds choose first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    /// The user named the place.
    Chosen,
    /// Its binding, shifted.
    Kept,
    /// The next free slots.
    Packed,
    /// The next free slots and all after them, which must wait for the others.
    PackedUnbounded,
    /// A space that nothing else uses.
    OwnSpace,
}

/// The first slot of a run that a resource occupies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Start {
    class: SlotClass,
    space: u32,
    slot: u64,
}

#[derive(Clone, Copy)]
struct Run {
    end: u64,
    resource: usize,
}

struct Allocator<'a> {
    claims: Vec<Claim>,
    options: &'a Options,
    target: &'a Target,
    scheme: Scheme,
    taken: BTreeMap<Start, Run>,
    /// The slots of unused declarations, which added buffers keep off, by their first slot.
    avoided: Vec<(SlotClass, Range<u64>)>,
    /// For each class, where packing goes on.
    next_slot: FxHashMap<SlotClass, u64>,
    /// Resources that wait for the others to be placed, each with the one in its way.
    displaced: Vec<Overlap>,
    /// The first space above those in use, displaced resources aside.
    free_space: u32,
}

#[derive(Clone, Copy)]
struct Overlap {
    resource: usize,
    occupant: usize,
}

/// Sets the place of each resource. The resources are sorted by origin and class.
pub(super) fn allocate(
    module: &Module,
    resources: &mut [Placement],
    options: &Options,
    target: &Target,
) -> Result<(), BindingError> {
    let scheme = options.scheme.unwrap_or(target.scheme);
    let mut allocator = Allocator {
        claims: claim::all(resources, options, target, scheme),
        options,
        target,
        scheme,
        taken: BTreeMap::new(),
        avoided: Vec::new(),
        next_slot: FxHashMap::default(),
        displaced: Vec::new(),
        free_space: 0,
    };
    let blame = |allocator: &Allocator<'_>, index: usize| {
        if let Some(resource) = resources[allocator.claims[index].resources.clone()].first() {
            module.blame(resource.variable);
        }
    };
    for Turn { rule, index, .. } in allocator.turns() {
        (allocator.place(index, rule)).inspect_err(|_| blame(&allocator, index))?;
    }
    for overlap in std::mem::take(&mut allocator.displaced) {
        (allocator.move_aside(overlap)).inspect_err(|_| blame(&allocator, overlap.resource))?;
    }
    for claim in allocator.claims {
        for resource in &mut resources[claim.resources] {
            resource.place = claim.place;
            resource.kind = claim.kind;
            resource.alias = claim.alias;
            resource.displaced_by.clone_from(&claim.displaced_by);
        }
    }
    Ok(())
}

/// When a claim is served. The fields are in order of precedence.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    rule: Rule,
    /// A second variable at a binding must not shift the slots that declarations have fixed.
    is_late_alias: bool,
    /// The position of its kind in the user's order.
    rank: usize,
    index: usize,
}

impl Allocator<'_> {
    /// Notes where each claim would like to go, and puts the claims in order.
    fn turns(&mut self) -> Vec<Turn> {
        let options = self.options;
        let mappings: FxHashMap<_, _> = (options.mappings.iter())
            .map(|mapping| ((mapping.from, mapping.class), mapping.to))
            .collect();
        let holds_slots = (options.declared.iter()).any(|one| one.reservation == Reservation::Held);
        let mut turns = Vec::with_capacity(self.claims.len());
        for (index, claim) in self.claims.iter_mut().enumerate() {
            let chosen = match claim.origin {
                Origin::Bound(from) => (mappings.get(&(from, Some(claim.class))))
                    .or_else(|| mappings.get(&(from, None)))
                    .copied(),
                Origin::PushConstants => options.push_constants,
                Origin::ShaderRecord => options.shader_record,
                Origin::Supplied(buffer) => options.place_of(buffer),
                Origin::Container(_) => Some(claim.place),
            };
            let (rule, place) = match (chosen, self.scheme, claim.origin) {
                (Some(place), ..) => (Rule::Chosen, place),
                (None, Scheme::Keep, Origin::Bound(binding)) => (Rule::Kept, binding),
                (None, Scheme::Keep, _) if self.target.has_spaces => (Rule::OwnSpace, claim.place),
                _ if claim.slots.is_none() => (Rule::PackedUnbounded, claim.place),
                _ => (Rule::Packed, claim.place),
            };
            claim.place = place;
            if let Some(space) = options.space(claim.class) {
                self.free_space = self.free_space.max(space.saturating_add(1));
            }
            let is_packed = matches!(rule, Rule::Packed | Rule::PackedUnbounded);
            turns.push(Turn {
                rule,
                is_late_alias: is_packed && holds_slots && claim.alias > 0,
                rank: if is_packed {
                    options.rank(claim.kind)
                } else {
                    0
                },
                index,
            });
        }
        turns.sort_unstable();
        turns
    }

    fn place(&mut self, index: usize, rule: Rule) -> Result<(), BindingError> {
        let Claim { place, class, .. } = self.claims[index];
        let (space, slot) = match rule {
            Rule::Packed | Rule::PackedUnbounded => {
                // If a buffer that is only reserved does not fit, the stage that needs it says so.
                let packed = self.pack(index);
                let is_needed = !self.claims[index].is_avoided;
                return if is_needed { packed } else { Ok(()) };
            }
            Rule::Chosen => (place.set, u64::from(place.binding)),
            Rule::Kept => {
                let shift = self.options.shift(Some(place.set), class);
                let space = self.options.space(class).unwrap_or(place.set);
                (space, u64::from(place.binding) + u64::from(shift))
            }
            Rule::OwnSpace => (self.free_space, u64::from(self.options.shift(None, class))),
        };
        let space = if self.target.has_spaces { space } else { 0 };
        let start = Start { class, space, slot };
        self.free_space = self.free_space.max(space.saturating_add(1));
        if self.claims[index].is_avoided {
            let slots = self.claims[index].slots.unwrap_or(1);
            self.avoided.push((class, slot..slot + u64::from(slots)));
            return Ok(());
        }
        self.set_place(index, start)?;
        let Some(run) = self.occupant(index, start) else {
            self.occupy(index, start);
            return Ok(());
        };
        let overlap = Overlap {
            resource: index,
            occupant: run.resource,
        };
        let can_move = self.target.moves_overlaps || self.scheme == Scheme::Pack;
        if !can_move || !self.overlap_comes_from_input(overlap) {
            return Err(self.clash(overlap));
        }
        self.displaced.push(overlap);
        Ok(())
    }

    /// Whether an overlap is none of the user's making: the two are aliases, or lie as far apart
    /// as they did in their set, where an array takes only one binding.
    fn overlap_comes_from_input(&self, overlap: Overlap) -> bool {
        let (a, b) = (
            &self.claims[overlap.resource],
            &self.claims[overlap.occupant],
        );
        let (Origin::Bound(from_a), Origin::Bound(from_b)) = (a.origin, b.origin) else {
            return false;
        };
        let distance = |a: Binding, b: Binding| i64::from(a.binding) - i64::from(b.binding);
        from_a.set == from_b.set && distance(from_a, from_b) == distance(a.place, b.place)
    }

    fn move_aside(&mut self, overlap: Overlap) -> Result<(), BindingError> {
        let index = overlap.resource;
        self.claims[index].displaced_by = Some(self.claims[overlap.occupant].name.clone());
        if self.scheme == Scheme::Pack || !self.target.has_spaces {
            return self.pack(index);
        }
        let Claim { place, class, .. } = self.claims[index];
        let slot = u64::from(place.binding);
        let start = (1..=MAX_MOVES)
            .map_while(|moves| place.set.checked_add(moves * SPACE_STEP))
            .map(|space| Start { class, space, slot })
            .find(|&start| self.occupant(index, start).is_none())
            .ok_or_else(|| self.clash(overlap))?;
        self.set_place(index, start)?;
        self.occupy(index, start);
        Ok(())
    }

    fn pack(&mut self, index: usize) -> Result<(), BindingError> {
        let class = self.claims[index].class;
        let first = u64::from(self.options.shift(None, class));
        let home = self.options.space(class).filter(|_| self.target.has_spaces);
        let home = home.unwrap_or(0);
        let mut start = Start {
            class,
            space: home,
            slot: self.next_slot.get(&class).copied().unwrap_or(first),
        };
        self.avoided.sort_unstable_by_key(|(_, slots)| slots.start);
        let avoided = self.avoided.iter().filter(|(own, _)| *own == class);
        let mut avoided = avoided.map(|(_, slots)| slots).peekable();
        loop {
            while let Some(slots) = avoided.next_if(|slots| slots.start <= start.slot) {
                start.slot = start.slot.max(slots.end);
            }
            let Some(run) = self.occupant(index, start) else {
                break;
            };
            if run.end < u64::MAX {
                start.slot = run.end;
            } else if self.target.has_spaces && self.free_space < u32::MAX {
                // Nothing fits behind an unbounded array.
                (start.space, start.slot) = (self.free_space, first);
                self.free_space += 1;
            } else {
                return Err(self.clash(Overlap {
                    resource: index,
                    occupant: run.resource,
                }));
            }
        }
        self.free_space = self.free_space.max(1);
        self.set_place(index, start)?;
        self.occupy(index, start);
        if start.space == home && self.claims[index].slots.is_some() {
            self.next_slot.insert(class, self.end(index, start));
        }
        Ok(())
    }

    fn end(&self, index: usize, start: Start) -> u64 {
        let slots = self.claims[index].slots;
        slots.map_or(u64::MAX, |slots| start.slot + u64::from(slots.max(1)))
    }

    /// The last run that the resource would overlap at `start`.
    fn occupant(&self, index: usize, start: Start) -> Option<Run> {
        let space_start = Start { slot: 0, ..start };
        let end = Start {
            slot: self.end(index, start),
            ..start
        };
        let (_, run) = self.taken.range(space_start..end).next_back()?;
        (run.end > start.slot).then_some(*run)
    }

    fn occupy(&mut self, resource: usize, start: Start) {
        let end = self.end(resource, start);
        self.taken.insert(start, Run { end, resource });
    }

    fn set_place(&mut self, index: usize, start: Start) -> Result<(), BindingError> {
        let resource = &mut self.claims[index];
        let limit = (self.target.limits.iter())
            .find(|limit| limit.class == start.class)
            .map_or(u32::MAX, |limit| limit.slots);
        let last = start.slot + u64::from(resource.slots.unwrap_or(1).max(1)) - 1;
        match u32::try_from(start.slot) {
            Ok(binding) if last < u64::from(limit) => {
                let set = start.space;
                resource.place = Binding { set, binding };
                Ok(())
            }
            _ => Err(BindingError::OutOfSlots {
                resource: resource.to_string(),
                class: start.class,
                slot: last,
                limit,
            }),
        }
    }

    fn clash(&self, overlap: Overlap) -> BindingError {
        let (first, second) = (
            &self.claims[overlap.occupant],
            &self.claims[overlap.resource],
        );
        BindingError::Clash {
            first: first.to_string(),
            second: second.to_string(),
            class: first.class,
            slot: first.place.binding.max(second.place.binding),
            space: self.target.has_spaces.then_some(first.place.set),
        }
    }
}
