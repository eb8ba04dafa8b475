//! Operands and use-lists.
//!
//! A few operands lie in their instruction's record, and more than that lie side by side in a pool.
//! Every slot is also a node in the doubly linked list of its value's uses, so no edit allocates or
//! searches.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use crate::{InstId, Module, ValueId};

/// How many operands fit in a record.
const INLINE: usize = 3;

/// The place of one operand: an instruction and a position below [`INLINE`], or a place in the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SlotId(NonZeroU32);

enum Place {
    Inline(InstId, usize),
    Pooled(usize),
}

impl SlotId {
    // The low two bits are the position plus one, or zero for the pool.
    #[inline]
    fn inline(inst: InstId, index: usize) -> Self {
        let bits = (inst.index() << 2 | (index + 1)) as u32;
        Self(NonZeroU32::new(bits).unwrap_or(NonZeroU32::MAX))
    }

    #[inline]
    fn pooled(place: usize) -> Self {
        Self(NonZeroU32::new((place as u32 + 1) << 2).unwrap_or(NonZeroU32::MAX))
    }

    #[inline]
    fn place(self) -> Place {
        let (high, low) = ((self.0.get() >> 2) as usize, (self.0.get() & 3) as usize);
        match low.checked_sub(1) {
            Some(index) => Place::Inline(InstId::at(high), index),
            None => Place::Pooled(high.wrapping_sub(1)),
        }
    }
}

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Use {
    /// The instruction.
    pub inst: InstId,
    /// The operand's position.
    pub index: usize,
}

/// A slot's neighbours in the list of its value's uses.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    /// Adding a use does not tell the one behind it, so this is missing in a run of slots at the
    /// head of a list. The first removal that needs it fills in the whole run.
    previous: Option<SlotId>,
    next: Option<SlotId>,
}

/// The operands of one instruction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operands {
    len: u32,
    /// Where they start in the pool, if there are more than [`INLINE`].
    start: u32,
    values: [ValueId; INLINE],
    links: [Link; INLINE],
}

impl Operands {
    pub(super) const NONE: Self = Self {
        len: 0,
        start: 0,
        values: [ValueId::at(0); INLINE],
        links: [Link {
            previous: None,
            next: None,
        }; INLINE],
    };

    #[inline]
    fn slot(&self, inst: InstId, index: usize) -> SlotId {
        match self.len as usize <= INLINE {
            true => SlotId::inline(inst, index),
            false => SlotId::pooled(self.start as usize + index),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct PooledLink {
    user: InstId,
    index: u32,
    link: Link,
}

#[derive(Clone, Debug, Default)]
pub(super) struct OperandPool {
    values: Vec<ValueId>,
    links: Vec<PooledLink>,
}

impl OperandPool {
    /// Adds slots for these positions. They are in no use-list yet.
    fn append(&mut self, user: InstId, positions: std::ops::Range<usize>) {
        const LEAST_CAPACITY: usize = 48;
        if self.values.is_empty() {
            self.values.reserve(LEAST_CAPACITY);
            self.links.reserve(LEAST_CAPACITY);
        }
        self.values
            .extend(positions.clone().map(|_| ValueId::at(0)));
        self.links.extend(positions.map(|index| PooledLink {
            user,
            index: index as u32,
            link: Link::default(),
        }));
    }
}

impl Module {
    /// How many operands have been stored outside their instructions' records, replaced ones
    /// included. A record holds at most three.
    #[inline]
    pub fn operand_count(&self) -> usize {
        self.pool.values.len()
    }

    #[inline(always)]
    fn slot_mut(&mut self, slot: SlotId) -> (&mut ValueId, &mut Link) {
        match slot.place() {
            Place::Inline(inst, index) => {
                let operands = &mut self.nodes[inst].operands;
                (&mut operands.values[index], &mut operands.links[index])
            }
            Place::Pooled(at) => (&mut self.pool.values[at], &mut self.pool.links[at].link),
        }
    }

    #[inline(always)]
    fn link_mut(&mut self, slot: SlotId) -> &mut Link {
        match slot.place() {
            Place::Inline(inst, index) => &mut self.nodes[inst].operands.links[index],
            Place::Pooled(at) => &mut self.pool.links[at].link,
        }
    }

    /// The use that a slot is, and the next of the same value.
    #[inline(always)]
    fn read_slot(&self, slot: SlotId) -> (Use, Option<SlotId>) {
        match slot.place() {
            Place::Inline(inst, index) => (
                Use { inst, index },
                self.nodes[inst].operands.links[index].next,
            ),
            Place::Pooled(at) => {
                let PooledLink { user, index, link } = self.pool.links[at];
                let index = index as usize;
                (Use { inst: user, index }, link.next)
            }
        }
    }

    /// Makes a slot the first in the list of a value's uses, and gives the slot's own link.
    #[inline(always)]
    fn push_use(&mut self, slot: SlotId, value: ValueId) -> Link {
        let next = self.value_mut(value).first_use.replace(slot);
        Link {
            previous: None,
            next,
        }
    }

    #[inline(never)]
    fn link(&mut self, slot: SlotId, value: ValueId) {
        let link = self.push_use(slot, value);
        let place = self.slot_mut(slot);
        (*place.0, *place.1) = (value, link);
    }

    #[inline(never)]
    fn unlink(&mut self, slot: SlotId) {
        let (&mut value, &mut Link { mut previous, next }) = self.slot_mut(slot);
        if previous.is_none() && self.value(value).first_use != Some(slot) {
            self.link_backwards(value);
            previous = self.link_mut(slot).previous;
        }
        match previous {
            Some(previous) => self.link_mut(previous).next = next,
            None => self.value_mut(value).first_use = next,
        }
        if let Some(next) = next {
            self.link_mut(next).previous = previous;
        }
    }

    /// Gives every slot at the head of a list its `previous`.
    #[inline(never)]
    fn link_backwards(&mut self, value: ValueId) {
        let (mut previous, mut next) = (None, self.value(value).first_use);
        while let Some(slot) = next
            && let link @ Link { previous: None, .. } = self.link_mut(slot)
        {
            link.previous = previous.replace(slot);
            next = link.next;
        }
    }

    /// Gives operands to an instruction that has none.
    #[inline(always)]
    pub(super) fn fill_operands(&mut self, inst: InstId, operands: &[ValueId]) {
        if operands.len() > INLINE {
            return self.fill_pooled(inst, operands, 0);
        }
        self.nodes[inst].operands.len = operands.len() as u32;
        for (index, &value) in operands.iter().enumerate() {
            let link = self.push_use(SlotId::inline(inst, index), value);
            let own = &mut self.nodes[inst].operands;
            (own.values[index], own.links[index]) = (value, link);
        }
    }

    /// Spare slots follow the operands, to grow into.
    #[inline(never)]
    fn fill_pooled(&mut self, inst: InstId, operands: &[ValueId], spares: usize) {
        let start = self.pool.values.len();
        self.pool.append(inst, 0..operands.len() + spares);
        let own = &mut self.nodes[inst].operands;
        (own.start, own.len) = (start as u32, operands.len() as u32);
        for (at, &value) in (start..).zip(operands) {
            self.pool.links[at].link = self.push_use(SlotId::pooled(at), value);
            self.pool.values[at] = value;
        }
    }

    /// The operands of an instruction.
    #[inline]
    pub fn operands(&self, inst: InstId) -> &[ValueId] {
        let own = &self.nodes[inst].operands;
        (own.values.get(..own.len as usize)).unwrap_or_else(|| self.pooled_operands(own))
    }

    #[cold]
    #[inline(never)]
    fn pooled_operands(&self, own: &Operands) -> &[ValueId] {
        &self.pool.values[own.start as usize..][..own.len as usize]
    }

    /// A copy of the operands, to keep while the module changes.
    #[inline]
    pub fn operands_vec(&self, inst: InstId) -> SmallVec<[ValueId; 8]> {
        SmallVec::from_slice(self.operands(inst))
    }

    /// One operand.
    ///
    /// # Panics
    /// If the instruction has no such operand.
    #[inline]
    pub fn operand(&self, inst: InstId, index: usize) -> ValueId {
        self.operands(inst)[index]
    }

    /// Replaces one operand.
    ///
    /// # Panics
    /// If the instruction has no such operand.
    pub fn set_operand(&mut self, inst: InstId, index: usize, value: ValueId) {
        let own = &self.nodes[inst].operands;
        assert!(index < own.len as usize, "no such operand");
        let slot = own.slot(inst, index);
        self.unlink(slot);
        self.link(slot, value);
    }

    #[inline]
    pub(super) fn clear_operands(&mut self, inst: InstId) {
        for index in 0..self.nodes[inst].operands.len as usize {
            self.unlink(self.nodes[inst].operands.slot(inst, index));
        }
        self.nodes[inst].operands.len = 0;
    }

    /// Replaces all operands.
    pub fn set_operands(&mut self, inst: InstId, operands: &[ValueId]) {
        let Operands { start, len, .. } = self.nodes[inst].operands;
        self.clear_operands(inst);
        if !(INLINE + 1..=len as usize).contains(&operands.len()) {
            return self.fill_operands(inst, operands);
        }
        self.nodes[inst].operands.len = operands.len() as u32;
        for (at, &value) in (start as usize..).zip(operands) {
            self.link(SlotId::pooled(at), value);
        }
    }

    /// Adds an operand at the end, in amortised constant time.
    pub fn push_operand(&mut self, inst: InstId, value: ValueId) {
        let own = &mut self.nodes[inst].operands;
        let len = own.len as usize;
        let is_spare = |slot: &PooledLink| slot.user == inst && slot.index == own.len;
        let behind = self.pool.links.get(own.start as usize + len);
        if len < INLINE || (len > INLINE && behind.is_some_and(is_spare)) {
            own.len += 1;
            let slot = own.slot(inst, len);
            return self.link(slot, value);
        }
        let mut operands = self.operands_vec(inst);
        operands.push(value);
        self.clear_operands(inst);
        self.fill_pooled(inst, &operands, len);
    }

    /// Removes one operand; later ones move down.
    ///
    /// # Panics
    /// If the instruction has no such operand.
    pub fn remove_operand(&mut self, inst: InstId, index: usize) {
        let mut operands = self.operands_vec(inst);
        operands.remove(index);
        self.set_operands(inst, &operands);
    }

    /// The uses of a value. Their order depends on past edits, so it must not shape output.
    #[inline]
    pub fn uses(&self, value: ValueId) -> impl Iterator<Item = Use> + '_ {
        let mut next = self.value(value).first_use;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let user;
                (user, next) = self.read_slot(next?);
                Some(user)
            },
        )
    }

    /// A copy of the uses, oldest instruction first, to keep while the module changes.
    pub fn uses_vec(&self, value: ValueId) -> SmallVec<[Use; 4]> {
        let mut uses = SmallVec::new();
        self.uses(value).for_each(|user| uses.push(user));
        // A list is newest first until it is edited.
        uses.reverse();
        if !uses.is_sorted() {
            uses.sort_unstable();
        }
        uses
    }

    /// Whether any instruction uses the value.
    #[inline]
    pub fn is_used(&self, value: ValueId) -> bool {
        self.value(value).first_use.is_some()
    }

    /// The use of a value that has exactly one.
    #[inline]
    pub fn single_use(&self, value: ValueId) -> Option<Use> {
        let (user, next) = self.read_slot(self.value(value).first_use?);
        next.is_none().then_some(user)
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_all_uses(&mut self, old: ValueId, new: ValueId) {
        if old == new {
            return;
        }
        let mut next = self.value_mut(old).first_use.take();
        while let Some(slot) = next {
            next = self.link_mut(slot).next;
            self.link(slot, new);
        }
    }
}
