//! Which of a module's extensions the reader lacks. One of them may explain an unknown opcode.

use spirv::Op;

use super::words::{FIRST_INSTRUCTION, Words};

/// The extensions whose instructions are read, one on each line.
const KNOWN: &str = include_str!("extensions.txt");

/// How many names a message holds, and how many characters of each.
const MAX_NAMES: usize = 8;
const MAX_NAME_LENGTH: usize = 80;

/// The names of the others that the module declares, as a message shows them.
pub(super) fn lacking(words: &Words<'_>) -> Vec<String> {
    let offsets = std::iter::successors(Some(FIRST_INSTRUCTION), |&it| words.step(it));
    offsets
        .map_while(|offset| words.instruction(offset).ok())
        .take_while(|instruction| instruction.op != Op::MemoryModel)
        .filter(|instruction| instruction.op == Op::Extension)
        .filter_map(|mut instruction| instruction.string().ok())
        .filter(|name| !KNOWN.lines().any(|known| known == name))
        .map(|name| name.escape_debug().take(MAX_NAME_LENGTH).collect())
        .take(MAX_NAMES)
        .collect()
}
