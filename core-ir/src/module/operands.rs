//! Operands and use-lists.
//!
//! All operands lie in one pool, each instruction's side by side. Every slot is also a node in the
//! doubly linked list of its value's uses, so no edit allocates or searches.

use orchil_core_type::define_id;
use smallvec::SmallVec;

use crate::{InstId, Module, ValueId};

define_id! {
    pub(super) struct SlotId;
}

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Use {
    /// The instruction.
    pub inst: InstId,
    /// The operand's position.
    pub index: usize,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    user: InstId,
    /// The position among the user's operands.
    index: u32,
    previous: Option<SlotId>,
    next: Option<SlotId>,
}

impl Link {
    #[inline]
    fn as_use(self) -> Use {
        Use {
            inst: self.user,
            index: self.index as usize,
        }
    }
}

#[cold]
#[inline(never)]
fn no_slot() -> ! {
    panic!("an instruction's operands are outside the pool")
}

fn sort_uses(uses: &mut [Use]) {
    // A use-list is newest first until it is edited, so reversing usually sorts it.
    uses.reverse();
    if !uses.is_sorted() {
        uses.sort_unstable();
    }
}

#[derive(Clone, Debug)]
pub(super) struct OperandPool {
    values: Vec<ValueId>,
    links: Vec<Link>,
}

impl OperandPool {
    pub(super) fn with_capacity(slots: usize) -> Self {
        let mut pool = Self {
            values: Vec::with_capacity(slots),
            links: Vec::with_capacity(slots),
        };
        pool.values.push(ValueId::at(0));
        pool.links.push(Link {
            user: InstId::at(0),
            index: 0,
            previous: None,
            next: None,
        });
        pool
    }

    /// Keeps only the filler at index 0.
    pub(super) fn clear(&mut self) {
        self.values.truncate(1);
        self.links.truncate(1);
    }

    /// Sets the back link of a slot. If there is no slot, the filler at index 0 takes the write: a
    /// branch here would defeat branch prediction, since half of all uses are a value's first.
    #[inline]
    fn set_previous(&mut self, slot: Option<SlotId>, previous: Option<SlotId>) {
        if let Some(link) = self.links.get_mut(slot.map_or(0, SlotId::index)) {
            link.previous = previous;
        }
    }
}

/// An instruction's slots in the pool.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    pub(super) const EMPTY: Self = Self { start: 0, len: 0 };

    #[inline]
    fn slots(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

impl Module {
    /// How many operands have been stored, replaced ones included.
    #[inline]
    pub fn operand_count(&self) -> usize {
        self.operands.values.len()
    }

    #[inline]
    fn link(&mut self, slot: usize, value: ValueId) {
        let id = SlotId::at(slot);
        let next = self.values[value].first_use.replace(id);
        self.operands.set_previous(next, Some(id));
        self.operands.values[slot] = value;
        let link = &mut self.operands.links[slot];
        link.previous = None;
        link.next = next;
    }

    #[inline]
    fn unlink(&mut self, slot: usize) {
        let Link { previous, next, .. } = self.operands.links[slot];
        match previous {
            Some(previous) => self.operands.links[previous.index()].next = next,
            None => self.values[self.operands.values[slot]].first_use = next,
        }
        self.operands.set_previous(next, previous);
    }

    /// Where the next `len` slots will be.
    #[inline]
    pub(super) fn next_span(&self, len: usize) -> Span {
        Span {
            start: self.operands.links.len() as u32,
            len: len as u32,
        }
    }

    #[inline]
    pub(super) fn append_slots(&mut self, user: InstId, operands: &[ValueId]) {
        let pool = &mut self.operands;
        for (index, &value) in (0..).zip(operands) {
            let id = SlotId::at(pool.links.len());
            let next = self.values[value].first_use.replace(id);
            pool.set_previous(next, Some(id));
            pool.links.push(Link {
                user,
                index,
                previous: None,
                next,
            });
            pool.values.push(value);
        }
    }

    /// Like `append_slots`, with one capacity check for all the operands.
    #[inline]
    pub(super) fn append_slot_array<const N: usize>(
        &mut self,
        user: InstId,
        operands: [ValueId; N],
    ) {
        let (start, pool) = (self.operands.links.len(), &mut self.operands);
        let mut links = [Link {
            user,
            index: 0,
            previous: None,
            next: None,
        }; N];
        for (index, link) in links.iter_mut().enumerate() {
            link.index = index as u32;
            link.next = self.values[operands[index]]
                .first_use
                .replace(SlotId::at(start + index));
        }
        pool.values.extend(operands);
        pool.links.extend(links);
        for (index, link) in links.iter().enumerate() {
            pool.set_previous(link.next, Some(SlotId::at(start + index)));
        }
    }

    /// Gives an instruction without operands new slots.
    #[inline(never)]
    fn relocate(&mut self, inst: InstId, operands: &[ValueId]) {
        self.insts[inst].operands = self.next_span(operands.len());
        self.append_slots(inst, operands);
    }

    /// The operands of an instruction.
    #[inline]
    pub fn operands(&self, inst: InstId) -> &[ValueId] {
        let slots = self.insts[inst].operands.slots();
        self.operands.values.get(slots).unwrap_or_else(|| no_slot())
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
        let slots = self.insts[inst].operands.slots();
        assert!(index < slots.len(), "no such operand");
        self.unlink(slots.start + index);
        self.link(slots.start + index, value);
    }

    #[inline]
    pub(super) fn clear_operands(&mut self, inst: InstId) {
        let span = &mut self.insts[inst].operands;
        let slots = span.slots();
        span.len = 0;
        slots.for_each(|slot| self.unlink(slot));
    }

    /// Replaces all operands.
    pub fn set_operands(&mut self, inst: InstId, operands: &[ValueId]) {
        let old = self.insts[inst].operands;
        for slot in old.slots() {
            self.unlink(slot);
        }
        if operands.len() <= old.slots().len() {
            self.insts[inst].operands.len = operands.len() as u32;
            for (slot, &value) in old.slots().zip(operands) {
                self.link(slot, value);
            }
        } else {
            self.relocate(inst, operands);
        }
    }

    /// Adds an operand at the end, in amortised constant time.
    pub fn push_operand(&mut self, inst: InstId, value: ValueId) {
        let slots = self.insts[inst].operands.slots();
        let next = self.operands.links.get(slots.end);
        if next.is_some_and(|spare| spare.user == inst && spare.index as usize == slots.len()) {
            self.insts[inst].operands.len += 1;
            self.link(slots.end, value);
            return;
        }
        let is_last = slots.end == self.operands.links.len();
        if !is_last {
            let operands = self.operands_vec(inst);
            self.clear_operands(inst);
            self.relocate(inst, &operands);
        }
        // Spare slots make the next pushes cheap. They name their instruction, so that it can claim
        // them, but are in no use-list.
        let spares = if is_last { 0 } else { slots.len().max(3) };
        let end = self.operands.links.len();
        for index in slots.len()..=slots.len() + spares {
            self.operands.values.push(value);
            self.operands.links.push(Link {
                user: inst,
                index: index as u32,
                previous: None,
                next: None,
            });
        }
        self.insts[inst].operands.len += 1;
        self.link(end, value);
    }

    /// Removes one operand; later ones move down.
    ///
    /// # Panics
    /// If the instruction has no such operand.
    pub fn remove_operand(&mut self, inst: InstId, index: usize) {
        let slots = self.insts[inst].operands.slots();
        assert!(index < slots.len(), "no such operand");
        self.unlink(slots.start + index);
        for slot in slots.start + index + 1..slots.end {
            self.unlink(slot);
            self.link(slot - 1, self.operands.values[slot]);
        }
        self.insts[inst].operands.len -= 1;
    }

    /// The uses of a value. Their order depends on past edits, so it must not shape output.
    #[inline]
    pub fn uses(&self, value: ValueId) -> impl Iterator<Item = Use> + '_ {
        let mut next = self.values[value].first_use;
        std::iter::from_fn(move || {
            let link = self.operands.links.get(next?.index())?;
            next = link.next;
            Some(link.as_use())
        })
    }

    /// A copy of the uses, oldest instruction first, to keep while the module changes.
    pub fn uses_vec(&self, value: ValueId) -> SmallVec<[Use; 8]> {
        let mut uses = SmallVec::new();
        self.uses(value).for_each(|user| uses.push(user));
        if uses.len() > 1 {
            sort_uses(&mut uses);
        }
        uses
    }

    /// Whether any instruction uses the value.
    #[inline]
    pub fn is_used(&self, value: ValueId) -> bool {
        self.values[value].first_use.is_some()
    }

    /// The use of a value that has exactly one.
    #[inline]
    pub fn single_use(&self, value: ValueId) -> Option<Use> {
        let link = self
            .operands
            .links
            .get(self.values[value].first_use?.index())?;
        link.next.is_none().then(|| link.as_use())
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_all_uses(&mut self, old: ValueId, new: ValueId) {
        if old == new {
            return;
        }
        let mut next = self.values[old].first_use.take();
        while let Some(slot) = next {
            next = self.operands.links[slot.index()].next;
            self.link(slot.index(), new);
        }
    }
}
