//! The words that cannot be identifiers in a language.

use rustc_hash::FxHashSet;

/// The words that a language reserves.
#[derive(Debug)]
pub struct ReservedWords(FxHashSet<&'static str>);

impl ReservedWords {
    /// The words of a list, which white space separates. A line that starts with `#` is a comment.
    pub fn new(list: &'static str) -> Self {
        let lines = list.lines().filter(|line| !line.starts_with('#'));
        lines.flat_map(str::split_ascii_whitespace).collect()
    }

    /// Whether a name is one of the words.
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}

impl FromIterator<&'static str> for ReservedWords {
    fn from_iter<I: IntoIterator<Item = &'static str>>(words: I) -> Self {
        // Counting the words first saves the set from rehashing as it grows.
        Self(FxHashSet::from_iter(Vec::from_iter(words)))
    }
}
