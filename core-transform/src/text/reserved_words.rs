//! A set of words that is quick to say that a name is not in it.

use rustc_hash::FxHashSet;

/// The words that a language reserves.
#[derive(Debug)]
pub struct ReservedWords {
    words: FxHashSet<&'static str>,
    /// One bit for each [`Outline`] that a word has. Most names have none of them, and are not hashed.
    outlines: Box<[u32; Outline::ROWS]>,
}

/// Three letters and the length of a word, as the place of a bit.
struct Outline {
    row: usize,
    bit: u32,
}

impl Outline {
    const ROWS: usize = 512;

    #[inline]
    fn of(word: &str) -> Self {
        let letter = |at: usize| word.as_bytes().get(at).copied().unwrap_or(0);
        let len = word.len();
        let letters = [
            letter(0),
            letter(len / 2),
            letter(len.wrapping_sub(1)),
            len as u8,
        ];
        let mixed = u32::from_le_bytes(letters).wrapping_mul(0x9E37_79B1) >> 18;
        Self {
            row: mixed as usize / 32,
            bit: 1 << (mixed % 32),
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
        // By way of a list, the set knows its size and hashes each word once.
        let words = FxHashSet::from_iter(Vec::from_iter(words));
        let mut outlines = Box::new([0; _]);
        for Outline { row, bit } in words.iter().map(|word| Outline::of(word)) {
            outlines[row] |= bit;
        }
        Self { words, outlines }
    }
}
