//! Items that are only ever added, and are found by four-byte ids.
//!
//! An id is a bare index and does not know its arena. Indexing checks bounds and nothing more, so
//! an id of another module that happens to be in range finds the wrong item.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use id_arena::ArenaBehavior;

use crate::Id;

/// The id that [`id_arena`] sees.
#[derive(Clone, Copy, Debug)]
struct Slot {
    arena: u32,
    index: usize,
}

impl ArenaBehavior for Slot {
    type Id = Self;

    #[inline]
    fn new_id(arena: u32, index: usize) -> Self {
        Self { arena, index }
    }

    #[inline]
    fn index(slot: Self) -> usize {
        slot.index
    }

    #[inline]
    fn arena_id(slot: Self) -> u32 {
        slot.arena
    }

    #[inline]
    fn new_arena_id() -> u32 {
        0
    }
}

/// Items of type `T`, with ids of type `K`.
pub struct Arena<T, K> {
    /// An `id_arena` cannot shrink, so cleared items stay here until new ones overwrite them.
    slots: id_arena::Arena<T, Slot>,
    /// How many slots are in use.
    count: usize,
    key: PhantomData<K>,
}

impl<T, K: Id> Arena<T, K> {
    /// An empty arena with room for this many items. Ids start at one, so `filler` takes index 0.
    #[inline]
    pub fn with_capacity(capacity: usize, filler: T) -> Self {
        let mut slots = id_arena::Arena::with_capacity(capacity + 1);
        slots.alloc(filler);
        Self {
            slots,
            count: 1,
            key: PhantomData,
        }
    }

    /// Forgets every item, and keeps the memory.
    pub fn clear(&mut self) {
        self.count = 1;
    }

    /// Forgets all items but the oldest.
    pub(crate) fn keep_oldest(&mut self, items: usize) {
        self.count = self.count.min(1 + items);
    }

    /// Adds an item.
    #[inline]
    pub fn alloc(&mut self, item: T) -> K {
        let index = self.count;
        self.count += 1;
        match self.slots.get_mut(self.slot(index)) {
            Some(cleared) => *cleared = item,
            None => _ = self.slots.alloc(item),
        }
        K::at(index)
    }

    /// The id that the next item will get.
    #[inline]
    pub fn next_id(&self) -> K {
        K::at(self.count)
    }

    /// One more than the highest index.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The items, oldest first.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &T)> {
        (1..self.count).map(|index| (K::at(index), self.at(index)))
    }

    #[inline]
    fn at(&self, index: usize) -> &T {
        debug_assert!(index < self.count, "{OUT_OF_RANGE}");
        let item = self.slots.get(self.slot(index));
        item.unwrap_or_else(|| out_of_range())
    }

    /// `id_arena` compares the arena's number on each access. Taking the number from the arena
    /// itself lets the compiler drop that comparison.
    #[inline]
    fn slot(&self, index: usize) -> Slot {
        Slot {
            index,
            ..self.slots.next_id()
        }
    }
}

impl<T, K: Id> Index<K> for Arena<T, K> {
    type Output = T;

    #[inline]
    fn index(&self, id: K) -> &T {
        self.at(id.index())
    }
}

impl<T, K: Id> IndexMut<K> for Arena<T, K> {
    #[inline]
    fn index_mut(&mut self, id: K) -> &mut T {
        debug_assert!(id.index() < self.count, "{OUT_OF_RANGE}");
        let item = self.slots.get_mut(self.slot(id.index()));
        item.unwrap_or_else(|| out_of_range())
    }
}

impl<T: Clone, K: Id> Clone for Arena<T, K> {
    fn clone(&self) -> Self {
        let mut copy = Self::with_capacity(self.count, self.at(0).clone());
        self.iter()
            .for_each(|(_, item)| _ = copy.alloc(item.clone()));
        copy
    }
}

impl<T: fmt::Debug, K: Id> fmt::Debug for Arena<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items = self.iter().map(|(id, item)| (id.index(), item));
        f.debug_map().entries(items).finish()
    }
}

const OUT_OF_RANGE: &str = "the id is out of range: is it from another module?";

/// It takes no arguments, so that indexing is small enough to inline everywhere.
#[cold]
fn out_of_range() -> ! {
    panic!("{OUT_OF_RANGE}")
}
