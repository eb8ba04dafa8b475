//! Four-byte arena ids, and dense tables keyed by them.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A position in an arena.
///
/// Positions start at one, so `Option<Id>` is four bytes too. Index 0 of an arena is a filler, so
/// an id is its own index.
pub trait Id: Copy {
    /// The position.
    fn index(self) -> usize;

    #[doc(hidden)]
    fn at(index: usize) -> Self;
}

/// Declares a four-byte id.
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
                // Memory runs out long before 32 bits do.
                match ::std::num::NonZeroU32::new(index as u32) {
                    Some(number) => Self(number),
                    None => Self(::std::num::NonZeroU32::MAX),
                }
            }

            /// The position in the arena, counted from one.
            #[inline]
            $vis const fn index(self) -> usize {
                self.0.get() as usize
            }
        }

        impl $crate::Id for $name {
            #[inline]
            fn index(self) -> usize {
                self.index()
            }

            #[inline]
            fn at(index: usize) -> Self {
                Self::at(index)
            }
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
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

    /// The entries of the indices below `len`, as a slice, so that a hot loop need not check
    /// whether the table must grow.
    pub fn first_mut(&mut self, len: usize) -> &mut [V] {
        if len > self.entries.len() {
            self.grow(len);
        }
        &mut self.entries[..len]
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
