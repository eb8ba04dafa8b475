//! A run of encoded instructions.

use spirv::{Op, Word};

/// The most words of one instruction: its length has sixteen bits.
pub(super) const MAX_INSTRUCTION_WORDS: usize = u16::MAX as usize;

/// The longest string that is written. A longer one is cut.
pub(super) const MAX_STRING_BYTES: usize = 1 << 15;

/// The words of one of a module's sections.
#[derive(Debug, Default)]
pub(super) struct Section {
    pub(super) words: Vec<Word>,
    /// Whether an instruction was too long to encode, which makes the words useless.
    pub(super) has_overflowed: bool,
}

impl Section {
    pub(super) fn with_capacity(words: usize) -> Self {
        Self {
            words: Vec::with_capacity(words),
            has_overflowed: false,
        }
    }

    /// The words of some sections, one after the other, as little-endian bytes.
    pub(super) fn join(sections: &[&Self]) -> Vec<u8> {
        let mut words = Vec::with_capacity(sections.iter().map(|it| it.words.len()).sum());
        for section in sections {
            words.extend(section.words.iter().map(|word| word.to_le_bytes()));
        }
        words.into_flattened()
    }

    /// Appends an instruction.
    #[inline]
    pub(super) fn push(&mut self, op: Op, operands: &[Word]) {
        self.push_parts(op, &[operands]);
    }

    /// Appends an instruction whose operands come in several runs.
    #[inline]
    pub(super) fn push_parts<const N: usize>(&mut self, op: Op, parts: &[&[Word]; N]) {
        let start = self.begin(op);
        for part in parts {
            self.words.extend_from_slice(part);
        }
        self.end(start);
    }

    /// Appends an instruction that has a string among its operands.
    pub(super) fn push_string(&mut self, op: Op, before: &[Word], text: &str, after: &[Word]) {
        let start = self.begin(op);
        self.words.extend_from_slice(before);

        // A zero byte would end the string, and what follows would be read as operands.
        let text = text.split('\0').next().unwrap_or_default();
        let text = &text[..text.floor_char_boundary(MAX_STRING_BYTES)];
        let (whole, rest) = text.as_bytes().as_chunks();
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        let chunks = whole.iter().chain([&last]);
        self.words
            .extend(chunks.map(|&bytes| Word::from_le_bytes(bytes)));

        self.words.extend_from_slice(after);
        self.end(start);
    }

    /// Moves all of another section to the end of this one.
    pub(super) fn append(&mut self, other: &mut Self) {
        self.words.append(&mut other.words);
        self.has_overflowed |= other.has_overflowed;
    }

    fn begin(&mut self, op: Op) -> usize {
        self.words.push(op as Word);
        self.words.len() - 1
    }

    fn end(&mut self, start: usize) {
        let length = self.words.len() - start;
        self.has_overflowed |= length > MAX_INSTRUCTION_WORDS;
        self.words[start] |= (length as Word) << 16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Vec<Word> {
        let mut section = Section::default();
        section.push_string(Op::Name, &[7], text, &[]);
        section.words
    }

    #[test]
    fn a_string_that_fills_its_words_gets_a_word_of_zeros() {
        assert_eq!(name("main"), [4 << 16 | 5, 7, 0x6e69_616d, 0]);
    }

    #[test]
    fn a_string_ends_at_its_first_zero_byte() {
        assert_eq!(name("ab\0cdefgh"), name("ab"));
    }

    #[test]
    fn a_huge_name_is_cut_between_characters() {
        let kept = "€".repeat(MAX_STRING_BYTES / 3);
        assert_eq!(name(&"€".repeat(100_000)), name(&kept));
    }
}
