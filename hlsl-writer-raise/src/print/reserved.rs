//! The words that cannot be identifiers in HLSL, or that would hide something the output uses.

use std::sync::LazyLock;

use orchil_core_transform::text::ReservedWords;

static WORDS: LazyLock<ReservedWords> =
    LazyLock::new(|| ReservedWords::new(include_str!("reserved_words.txt")));

/// FXC reserves these in any mixture of cases.
const IN_ANY_CASE: [&str; 4] = ["asm", "decl", "pass", "technique"];

/// The names of scalars, which may take a shape behind them.
const SCALARS: [&str; 7] = ["bool", "int", "uint", "dword", "half", "float", "double"];
const SIZED_SCALARS: [&str; 14] = [
    "min10float",
    "min16float",
    "min12int",
    "min16int",
    "min16uint",
    "int16_t",
    "int32_t",
    "int64_t",
    "uint16_t",
    "uint32_t",
    "uint64_t",
    "float16_t",
    "float32_t",
    "float64_t",
];

pub(crate) fn is_reserved(word: &str) -> bool {
    let in_any_case = |reserved: &&str| reserved.eq_ignore_ascii_case(word);
    WORDS.contains(word) || is_numeric_type(word) || IN_ANY_CASE.iter().any(in_any_case)
}

/// A scalar's name, alone or before `N` or `NxM`.
fn is_numeric_type(word: &str) -> bool {
    let scalar = match word.as_bytes() {
        [scalar @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [scalar @ .., b'1'..=b'4'] => scalar,
        whole => whole,
    };
    let mut scalars = SCALARS.iter().chain(&SIZED_SCALARS);
    scalars.any(|name| name.as_bytes() == scalar)
}

#[cfg(test)]
mod tests {
    use super::is_reserved;

    #[test]
    fn keywords_types_and_intrinsics_are_reserved() {
        for word in [
            "cbuffer",
            "float2x3",
            "uint16_t4",
            "min16int",
            "lerp",
            "PASS",
            "RayDesc",
        ] {
            assert!(is_reserved(word), "{word}");
        }
    }

    #[test]
    fn near_misses_and_the_comments_of_the_list_are_not() {
        for word in ["float5", "float2x", "Lerp", "passes", "Keywords", "color"] {
            assert!(!is_reserved(word), "{word}");
        }
    }
}
