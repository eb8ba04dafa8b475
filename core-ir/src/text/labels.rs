//! Unique spellings for source names, which may repeat or hold any characters.
//!
//! A name is bare if it is an identifier and quoted otherwise. The second value with a name is
//! `name.1`, the third `name.2`, so parsing gives each its own name back.

use std::fmt::Write;

use orchil_core_type::{Name, Scalar};
use rustc_hash::FxHashMap;

/// Whether a struct of this name would read as something else where a type or operand stands.
pub(super) fn is_type_keyword(name: &str) -> bool {
    let is_shaped = |prefix| {
        name.strip_prefix(prefix)
            .is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    const WORDS: [&str; 11] = [
        "void",
        "array",
        "ptr",
        "image",
        "sampled_image",
        "sampler",
        "sampler_comparison",
        "acceleration_structure",
        "ray_query",
        "true",
        "false",
    ];
    Scalar::from_name(name).is_some()
        || WORDS.contains(&name)
        || is_shaped("vec")
        || is_shaped("mat")
}

/// The spelling of a name. `_` stands for no name, so a real `_` is quoted.
pub(super) fn spell(name: Option<&Name>, force_quotes: bool) -> String {
    let Some(name) = name else {
        return "_".into();
    };
    let is_bare = name != "_"
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare && !force_quotes {
        return name.to_string();
    }
    quote(name)
}

/// Any text between quotes, in ASCII and on one line.
pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            ' '..='~' => quoted.push(character),
            _ => _ = write!(quoted, "{}", character.escape_unicode()),
        }
    }
    quoted + "\""
}

/// One namespace.
#[derive(Default)]
pub(super) struct Labels {
    holders: FxHashMap<String, u32>,
    unnamed: u32,
}

impl Labels {
    pub(super) fn unique(&mut self, spelling: String) -> String {
        let earlier = self.holders.entry(spelling.clone()).or_default();
        *earlier += 1;
        match *earlier - 1 {
            0 => spelling,
            repeat => format!("{spelling}.{repeat}"),
        }
    }

    /// A label for a value or function. Unnamed ones are numbered.
    pub(super) fn named_or_numbered(&mut self, name: Option<&Name>) -> String {
        if name.is_some_and(|name| !name.is_empty()) {
            return self.unique(spell(name, false));
        }
        self.unnamed += 1;
        self.unnamed.to_string()
    }
}
