//! A set of words that is quick to say that a name is not in it.

use rustc_hash::FxHashSet;

/// The words that a language reserves.
#[derive(Debug)]
pub struct ReservedWords {
    words: FxHashSet<&'static str>,
    /// One bit for each [`Outline`] that a word has. Most names have none of them, and are not hashed.
    outlines: Box<[u32; Outline::ROWS]>,
}

/// The first and last letter and the length of a word, as the place of a bit.
struct Outline {
    row: usize,
    bit: u32,
}

impl Outline {
    const ROWS: usize = 256;

    #[inline]
    fn of(word: &str) -> Self {
        let letter = |byte: Option<&u8>| byte.map_or(0, |&byte| usize::from(byte));
        let (first, last) = (word.as_bytes().first(), word.as_bytes().last());
        Self {
            row: (letter(first) * 9 + letter(last)) % Self::ROWS,
            bit: 1 << (word.len() % 32),
        }
    }
}

impl ReservedWords {
    /// The words of a list, which white space separates. A line that starts with `#` is a comment.
    pub fn new(list: &'static str) -> Self {
        let lines = list.lines().filter(|line| !line.starts_with('#'));
        lines.flat_map(str::split_ascii_whitespace).collect()
    }

    /// Whether a name is one of the words.
    #[inline]
    pub fn contains(&self, name: &str) -> bool {
        let Outline { row, bit } = Outline::of(name);
        self.outlines[row] & bit != 0 && self.words.contains(name)
    }
}

impl FromIterator<&'static str> for ReservedWords {
    fn from_iter<I: IntoIterator<Item = &'static str>>(words: I) -> Self {
        let words: FxHashSet<_> = words.into_iter().collect();
        let mut outlines = Box::new([0; _]);
        for Outline { row, bit } in words.iter().map(|word| Outline::of(word)) {
            outlines[row] |= bit;
        }
        Self { words, outlines }
    }
}
