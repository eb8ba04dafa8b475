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
        self.begin(op, parts.iter().map(|part| part.len()).sum());
        for part in parts {
            self.words.extend_from_slice(part);
        }
    }

    /// Appends an instruction that has a string among its operands.
    pub(super) fn push_string(&mut self, op: Op, before: &[Word], text: &str, after: &[Word]) {
        // A zero byte would end the string, and what follows would be read as operands.
        let end = text
            .bytes()
            .position(|byte| byte == 0)
            .unwrap_or(text.len());
        let text = &text[..text.floor_char_boundary(end.min(MAX_STRING_BYTES))];
        let (whole, rest) = text.as_bytes().as_chunks();
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);

        self.begin(op, before.len() + whole.len() + 1 + after.len());
        self.words.extend_from_slice(before);
        let chunks = whole.iter().chain([&last]);
        self.words
            .extend(chunks.map(|&bytes| Word::from_le_bytes(bytes)));
        self.words.extend_from_slice(after);
    }

    /// Moves all of another section to the end of this one.
    pub(super) fn append(&mut self, other: &mut Self) {
        self.words.append(&mut other.words);
        self.has_overflowed |= other.has_overflowed;
    }

    /// Appends the first word of an instruction.
    fn begin(&mut self, op: Op, operand_words: usize) {
        let length = 1 + operand_words;
        self.has_overflowed |= length > MAX_INSTRUCTION_WORDS;
        self.words.push((length as Word) << 16 | op as Word);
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
