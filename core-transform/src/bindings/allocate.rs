//! Chooses a place for each resource, so that no two overlap.

use std::collections::BTreeMap;

use orchil_core_ir::{Binding, Blame, Module};
use rustc_hash::FxHashMap;

use super::{BindingError, Options, Origin, Placement, Scheme, SlotClass, Target};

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
    resources: &'a mut [Placement],
    options: &'a Options,
    target: &'a Target,
    taken: BTreeMap<Start, Run>,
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

/// Sets `place` and `displaced_by` of each resource. The resources are sorted by origin.
pub(super) fn allocate(
    module: &Module,
    resources: &mut [Placement],
    options: &Options,
    target: &Target,
) -> Result<(), BindingError> {
    let mappings: FxHashMap<_, _> = (options.mappings.iter())
        .map(|mapping| ((mapping.from, mapping.class), mapping.to))
        .collect();
    let scheme = options.scheme.unwrap_or(target.scheme);
    let mut order = Vec::with_capacity(resources.len());
    for (index, resource) in resources.iter_mut().enumerate() {
        let chosen = match resource.origin {
            Origin::Bound(from) => (mappings.get(&(from, Some(resource.class))))
                .or_else(|| mappings.get(&(from, None)))
                .copied(),
            Origin::PushConstants => options.push_constants,
            Origin::ShaderRecord => options.shader_record,
            Origin::Supplied(buffer) => options.place_of(buffer),
        };
        let rule = match (chosen, scheme, resource.origin) {
            (Some(_), ..) => Rule::Chosen,
            (None, Scheme::Keep, Origin::Bound(_)) => Rule::Kept,
            (None, Scheme::Keep, _) if target.has_spaces => Rule::OwnSpace,
            _ if resource.slots.is_none() => Rule::PackedUnbounded,
            _ => Rule::Packed,
        };
        resource.place = chosen.unwrap_or(resource.place);
        order.push((rule, index));
    }
    order.sort_unstable();

    let mut allocator = Allocator {
        resources,
        options,
        target,
        taken: BTreeMap::new(),
        next_slot: FxHashMap::default(),
        displaced: Vec::new(),
        free_space: 0,
    };
    for (rule, index) in order {
        let variable = allocator.resources[index].variable;
        allocator.place(index, rule, scheme).at(module, variable)?;
    }
    for overlap in std::mem::take(&mut allocator.displaced) {
        let variable = allocator.resources[overlap.resource].variable;
        allocator.move_aside(overlap, scheme).at(module, variable)?;
    }
    Ok(())
}

impl Allocator<'_> {
    fn place(&mut self, index: usize, rule: Rule, scheme: Scheme) -> Result<(), BindingError> {
        if self.share_with_alias(index) {
            return Ok(());
        }
        let Placement { place, class, .. } = self.resources[index];
        let (space, slot) = match rule {
            Rule::Packed | Rule::PackedUnbounded => return self.pack(index),
            Rule::Chosen => (place.set, u64::from(place.binding)),
            Rule::Kept => {
                let shift = self.options.shift(Some(place.set), class);
                (place.set, u64::from(place.binding) + u64::from(shift))
            }
            Rule::OwnSpace => (self.free_space, u64::from(self.options.shift(None, class))),
        };
        let space = if self.target.has_spaces { space } else { 0 };
        let start = Start { class, space, slot };
        self.free_space = self.free_space.max(space.saturating_add(1));
        self.set_place(index, start)?;
        let Some(run) = self.occupant(index, start) else {
            self.occupy(index, start);
            return Ok(());
        };
        let overlap = Overlap {
            resource: index,
            occupant: run.resource,
        };
        let can_move = self.target.moves_overlaps || scheme == Scheme::Pack;
        if !can_move || !self.overlap_comes_from_input(overlap) {
            return Err(self.clash(overlap));
        }
        self.displaced.push(overlap);
        Ok(())
    }

    /// Gives a resource the place of the one before it, if the target lets the two alias.
    fn share_with_alias(&mut self, index: usize) -> bool {
        let Some([previous, resource]) = self.resources[..=index].last_chunk_mut() else {
            return false;
        };
        let shares = matches!(resource.origin, Origin::Bound(_))
            && resource.origin == previous.origin
            && resource.class == previous.class
            && resource.slots == previous.slots
            && self.target.aliasing_classes.contains(&resource.class);
        if shares {
            resource.place = previous.place;
        }
        shares
    }

    /// Whether an overlap is none of the user's making: the two are aliases, or lie as far apart
    /// as they did in their set, where an array takes only one binding.
    fn overlap_comes_from_input(&self, overlap: Overlap) -> bool {
        let (a, b) = (
            &self.resources[overlap.resource],
            &self.resources[overlap.occupant],
        );
        let (Origin::Bound(from_a), Origin::Bound(from_b)) = (a.origin, b.origin) else {
            return false;
        };
        let distance = |a: Binding, b: Binding| i64::from(a.binding) - i64::from(b.binding);
        from_a.set == from_b.set && distance(from_a, from_b) == distance(a.place, b.place)
    }

    fn move_aside(&mut self, overlap: Overlap, scheme: Scheme) -> Result<(), BindingError> {
        let index = overlap.resource;
        self.resources[index].displaced_by = Some(self.resources[overlap.occupant].name.clone());
        if scheme == Scheme::Pack {
            return self.pack(index);
        }
        let Placement { place, class, .. } = self.resources[index];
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
        let class = self.resources[index].class;
        let first = u64::from(self.options.shift(None, class));
        let mut start = Start {
            class,
            space: 0,
            slot: self.next_slot.get(&class).copied().unwrap_or(first),
        };
        while let Some(run) = self.occupant(index, start) {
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
        if start.space == 0 && self.resources[index].slots.is_some() {
            self.next_slot.insert(class, self.end(index, start));
        }
        Ok(())
    }

    fn end(&self, index: usize, start: Start) -> u64 {
        let slots = self.resources[index].slots;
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
        let resource = &mut self.resources[index];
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
            &self.resources[overlap.occupant],
            &self.resources[overlap.resource],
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
