//! Items that are only ever added, and are found by four-byte ids.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use id_arena::ArenaBehavior;

use crate::Id;

/// The id that [`id_arena`] sees. It compares the arena in it on each access, and the compiler
/// drops that test if the id was made from the same arena just before.
#[derive(Clone, Copy, Debug)]
struct Place {
    arena: u32,
    index: usize,
}

impl ArenaBehavior for Place {
    type Id = Self;

    #[inline]
    fn new_id(arena: u32, index: usize) -> Self {
        Self { arena, index }
    }

    #[inline]
    fn index(place: Self) -> usize {
        place.index
    }

    #[inline]
    fn arena_id(place: Self) -> u32 {
        place.arena
    }

    #[inline]
    fn new_arena_id() -> u32 {
        0
    }
}

/// Items of type `T`, with ids of type `K`.
#[derive(Clone, Debug)]
pub struct Arena<T, K> {
    items: id_arena::Arena<T, Place>,
    key: PhantomData<K>,
}

impl<T, K: Id> Arena<T, K> {
    /// An empty arena with room for this many items. `filler` takes the place that no id has.
    #[inline]
    pub fn with_capacity(capacity: usize, filler: T) -> Self {
        let mut items = id_arena::Arena::with_capacity(capacity + 1);
        items.alloc(filler);
        Self {
            items,
            key: PhantomData,
        }
    }

    /// Adds an item.
    #[inline]
    pub fn alloc(&mut self, item: T) -> K {
        K::at(self.items.alloc(item).index)
    }

    /// The id that the next item will get.
    #[inline]
    pub fn next_id(&self) -> K {
        K::at(self.count())
    }

    /// One more than the highest index.
    #[inline]
    pub fn count(&self) -> usize {
        self.items.len()
    }

    /// The items, oldest first.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &T)> {
        let mut all = self.items.iter();
        all.next();
        all.map(|(place, item)| (K::at(place.index), item))
    }

    #[inline]
    fn place(&self, id: K) -> Place {
        Place {
            index: id.index(),
            ..self.items.next_id()
        }
    }
}

impl<T, K: Id> Index<K> for Arena<T, K> {
    type Output = T;

    #[inline]
    fn index(&self, id: K) -> &T {
        let item = self.items.get(self.place(id));
        item.unwrap_or_else(|| foreign_id())
    }
}

impl<T, K: Id> IndexMut<K> for Arena<T, K> {
    #[inline]
    fn index_mut(&mut self, id: K) -> &mut T {
        let item = self.items.get_mut(self.place(id));
        item.unwrap_or_else(|| foreign_id())
    }
}

/// It takes no arguments, so that indexing is small enough to inline everywhere.
#[cold]
#[inline(never)]
fn foreign_id() -> ! {
    panic!("the id belongs to another module")
}
