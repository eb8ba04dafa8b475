//! Four-byte arena ids, and dense tables keyed by them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use id_arena::ArenaBehavior;

/// A position in an arena.
pub trait Id: Copy {
    /// The position, counted from zero.
    fn index(self) -> usize;
}

/// Declares a four-byte id that is its own `id_arena::ArenaBehavior`.
#[doc(hidden)]
#[macro_export]
macro_rules! define_id {
    ($(#[$meta:meta])* $vis:vis struct $name:ident;) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(::std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub(crate) const fn at(index: usize) -> Self {
                // The low bit keeps it from zero at no cost. Memory runs out long before 31 bits do.
                match ::std::num::NonZeroU32::new((index as u32) << 1 | 1) {
                    Some(number) => Self(number),
                    None => unreachable!(),
                }
            }

            /// The position in the arena, counted from zero.
            #[inline]
            $vis const fn index(self) -> usize {
                (self.0.get() >> 1) as usize
            }
        }

        impl $crate::Id for $name {
            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl $crate::id_arena::ArenaBehavior for $name {
            type Id = Self;

            #[inline]
            fn new_id(_arena: u32, index: usize) -> Self {
                Self::at(index)
            }

            #[inline]
            fn index(id: Self) -> usize {
                id.index()
            }

            #[inline]
            fn arena_id(_id: Self) -> u32 {
                0
            }

            fn new_arena_id() -> u32 {
                0
            }
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
}

/// An [`id_arena::Arena`] whose indexing is small enough to inline everywhere: the way out for a
/// foreign id takes no arguments.
#[derive(Clone, Debug)]
pub struct Arena<T, K>(id_arena::Arena<T, K>);

impl<T, K: ArenaBehavior> Arena<T, K> {
    /// An empty arena with room for this many items.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        Self(id_arena::Arena::with_capacity(capacity))
    }
}

impl<T, K> Deref for Arena<T, K> {
    type Target = id_arena::Arena<T, K>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T, K> DerefMut for Arena<T, K> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T, K: ArenaBehavior<Id = K>> Index<K> for Arena<T, K> {
    type Output = T;

    #[inline]
    fn index(&self, id: K) -> &T {
        self.0.get(id).unwrap_or_else(|| foreign_id())
    }
}

impl<T, K: ArenaBehavior<Id = K>> IndexMut<K> for Arena<T, K> {
    #[inline]
    fn index_mut(&mut self, id: K) -> &mut T {
        self.0.get_mut(id).unwrap_or_else(|| foreign_id())
    }
}

#[cold]
#[inline(never)]
fn foreign_id() -> ! {
    panic!("the id belongs to another module")
}

/// A value for every id. Ids that were never written hold the default; writing grows the table.
#[derive(Clone, Debug)]
pub struct SideTable<K, V> {
    entries: Vec<V>,
    default: V,
    key: PhantomData<K>,
}

impl<K: Id, V: Clone + Default> SideTable<K, V> {
    /// An empty table.
    pub fn new() -> Self {
        Self::with_len(0)
    }

    /// A table that need not grow for ids below `len`.
    pub fn with_len(len: usize) -> Self {
        Self {
            entries: vec![V::default(); len],
            default: V::default(),
            key: PhantomData,
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.entries.resize(len, V::default());
    }
}

impl<K: Id, V: Clone + Default> Default for SideTable<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Id, V> Index<K> for SideTable<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.entries.get(key.index()).unwrap_or_else(|| {
            std::hint::cold_path();
            &self.default
        })
    }
}

impl<K: Id, V: Clone + Default> IndexMut<K> for SideTable<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.index() >= self.entries.len() {
            self.grow(key.index() + 1);
        }
        &mut self.entries[key.index()]
    }
}
