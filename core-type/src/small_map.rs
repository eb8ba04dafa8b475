//! A map that allocates and hashes only once it has more than a few entries.

use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

/// How many entries are searched one by one.
const LISTED: usize = 8;

/// A map that keeps its first entries in an inline list and the rest in a hash map. It suits things
/// that most shaders have a few of, and some have thousands of.
#[derive(Clone, Debug)]
pub struct SmallMap<K, V> {
    first: SmallVec<[(K, V); LISTED]>,
    others: Option<FxHashMap<K, V>>,
}

impl<K, V> Default for SmallMap<K, V> {
    #[inline]
    fn default() -> Self {
        Self {
            first: SmallVec::new(),
            others: None,
        }
    }
}

impl<K: Eq + Hash, V> SmallMap<K, V> {
    /// Removes every entry, and keeps the memory.
    pub fn clear(&mut self) {
        self.first.clear();
        self.others.iter_mut().for_each(FxHashMap::clear);
    }

    /// The value of a key.
    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        match self.first.iter().find(|(listed, _)| listed == key) {
            Some((_, value)) => Some(value),
            None => self.others.as_ref()?.get(key),
        }
    }

    /// The value of a key, which `make` gives if there is none yet.
    #[inline]
    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let position = self.first.iter().position(|(listed, _)| *listed == key);
        let position = position.unwrap_or(self.first.len());
        if position == LISTED {
            return self.get_or_insert_hashed(key, make);
        }
        if position == self.first.len() {
            self.first.push((key, make()));
        }
        &mut self.first[position].1
    }

    #[cold]
    fn get_or_insert_hashed(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let others = self
            .others
            .get_or_insert_with(|| FxHashMap::with_capacity_and_hasher(3 * LISTED, FxBuildHasher));
        others.entry(key).or_insert_with(make)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_first_value_of_each_key_on_both_sides_of_the_list() {
        let mut map = SmallMap::default();
        for round in 0..2 {
            for key in 0..3 * LISTED {
                assert_eq!(*map.get_or_insert_with(key, || key * 2 + round), key * 2);
            }
        }
        assert_eq!(map.get(&(LISTED - 1)), Some(&(2 * LISTED - 2)));
        assert_eq!(map.get(&LISTED), Some(&(2 * LISTED)));
        assert_eq!(map.get(&(3 * LISTED)), None);
    }
}
