//! Makes identifiers of names, and keeps those of one scope apart.
//!
//! A source name is kept where the target allows it. Otherwise it is reduced to letters, digits
//! and underscores and numbered until it is free, so no name can act as code or capture another.

use std::hash::Hasher;

use hashbrown::HashTable;
use orchil_core_ir::{Name, join_name};
use rustc_hash::FxHasher;

/// Longer names are cut, since some compilers limit identifiers.
const MAX_LENGTH: usize = 200;

/// Most shaders have fewer identifiers than this.
const USUAL_COUNT: usize = 56;

static IS_ALPHANUMERIC: [bool; 256] = {
    let (mut table, mut byte) = ([false; _], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric();
        byte += 1;
    }
    table
};

/// Whether letters, digits and underscores are an identifier, and not one of our own temporaries,
/// which are `_` and digits.
#[inline]
fn is_legal(text: &[u8]) -> bool {
    match text {
        [] | [b'0'..=b'9', ..] => false,
        [b'_', rest @ ..] => !rest.iter().all(u8::is_ascii_digit),
        _ => true,
    }
}

/// How many bytes at the start can stay as they are.
#[inline]
fn clean_length(name: &[u8]) -> usize {
    let name = &name[..name.len().min(MAX_LENGTH)];
    let mut length = 0;
    while let Some(&byte) = name.get(length)
        // Two underscores in a row are reserved in C++.
        && (IS_ALPHANUMERIC[usize::from(byte)] || (byte == b'_' && !name[..length].ends_with(b"_")))
    {
        length += 1;
    }
    length
}

/// The nearest thing to `name` that is an identifier in any C-like language. It may still be a
/// reserved word. What follows a `(` is a mangled signature, and is dropped.
pub fn identifier(name: &str) -> Name {
    let mut text = String::new();
    push_identifier(&mut text, name);
    text.into()
}

#[inline]
fn push_identifier(out: &mut String, name: &str) {
    let bytes = name.as_bytes();
    let kept = clean_length(bytes);
    match matches!(bytes.get(kept), None | Some(b'(')) && is_legal(&bytes[..kept]) {
        true => out.push_str(&name[..kept]),
        false => push_words(out, &bytes[..bytes.len().min(MAX_LENGTH)]),
    }
}

/// Appends the runs of letters and digits, with an underscore between them.
#[inline(never)]
fn push_words(out: &mut String, name: &[u8]) {
    let (start, mut is_apart) = (out.len(), false);
    for &byte in name.iter().take_while(|&&byte| byte != b'(') {
        if !byte.is_ascii() || !IS_ALPHANUMERIC[usize::from(byte)] {
            is_apart = out.len() > start;
            continue;
        }
        if std::mem::take(&mut is_apart) {
            out.push('_');
        }
        out.push(byte.into());
    }
    if !is_legal(&out.as_bytes()[start..]) {
        out.insert(start, 'v');
    }
}

/// Where an identifier is to be declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Module,
    /// At module scope too, but members must also avoid it.
    Type,
    Member,
    Local,
}

/// What is known about one identifier. A single table serves all scopes, so a name is hashed once.
#[derive(Clone, Copy, Debug, Default)]
struct Holders {
    /// It is reserved, or names a type.
    is_taken_everywhere: bool,
    is_global: bool,
    /// The last struct or function that declared it.
    inner: u32,
    /// The last number that was tried after it, and in which struct or function.
    number: u32,
    numbered_in: u32,
    /// The last number that was tried at module scope, where functions start counting.
    global_number: u32,
}

impl Holders {
    #[inline]
    fn take(&mut self, scope: Scope, inner: u32) -> bool {
        let is_global = matches!(scope, Scope::Module | Scope::Type);
        let is_free = !self.is_taken_everywhere
            && (scope == Scope::Member || !self.is_global)
            && (is_global || self.inner != inner);
        if is_free {
            self.inner = inner;
            self.is_global |= is_global;
            self.is_taken_everywhere = scope == Scope::Type;
        }
        is_free
    }
}

/// Where an identifier lies in the text of its [`Registry`]. The default is empty.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Identifier {
    start: u32,
    end: u32,
}

impl Identifier {
    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.end == 0
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Known {
    identifier: Identifier,
    holders: Holders,
}

#[derive(Debug)]
pub(super) struct Registry {
    is_reserved: fn(&str) -> bool,
    /// All identifiers, end to end. A candidate is spelt behind them, and cut off if it is known.
    text: String,
    known: HashTable<Known>,
    /// The number of the current struct or function.
    inner: u32,
}

#[inline]
fn hash(text: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(text);
    hasher.finish()
}

impl Registry {
    pub(super) fn new(is_reserved: fn(&str) -> bool) -> Self {
        Self {
            is_reserved,
            text: String::with_capacity(USUAL_COUNT * 16),
            known: HashTable::with_capacity(USUAL_COUNT),
            inner: 1,
        }
    }

    /// Starts the scope of the next struct or function.
    pub(super) fn enter(&mut self) {
        self.inner += 1;
    }

    #[inline]
    pub(super) fn text(&self, identifier: Identifier) -> &str {
        self.text.get(identifier.range()).unwrap_or_default()
    }

    /// The identifier that was spelt from `start` on.
    #[inline]
    fn spelt(&self, start: usize) -> Identifier {
        Identifier {
            start: start as u32,
            end: self.text.len() as u32,
        }
    }

    /// The temporary with this number. No other identifier has that form, so it needs no claim.
    #[inline]
    pub(super) fn temporary(&mut self, number: u32) -> Identifier {
        let start = self.text.len();
        self.text.push('_');
        super::code::push_decimal(&mut self.text, number);
        self.spelt(start)
    }

    /// What is known about the candidate that was spelt from `start` on.
    #[inline(always)]
    fn look_up(&mut self, start: usize) -> &mut Known {
        let (identifier, text) = (self.spelt(start), self.text.as_bytes());
        let entry = self.known.entry(
            hash(&text[start..]),
            |known| text[known.identifier.range()] == text[start..],
            |known| hash(&text[known.identifier.range()]),
        );
        let entry = entry.or_insert_with(|| Known {
            identifier,
            holders: Holders {
                is_taken_everywhere: (self.is_reserved)(&self.text[start..]),
                ..Holders::default()
            },
        });
        let known = entry.into_mut();
        if known.identifier.start != identifier.start {
            self.text.truncate(start);
        }
        known
    }

    /// A free identifier near `hint`.
    pub(super) fn claim(&mut self, hint: &str, scope: Scope) -> Identifier {
        let (start, inner) = (self.text.len(), self.inner);
        push_identifier(&mut self.text, hint);
        let known = self.look_up(start);
        let (is_free, known) = (known.holders.take(scope, inner), *known);
        match is_free {
            true => known.identifier,
            false => self.claim_numbered(known, scope),
        }
    }

    #[inline(never)]
    fn look_up_parts(&mut self, parts: &[&str]) -> &mut Known {
        let start = self.text.len();
        parts.iter().for_each(|part| self.text.push_str(part));
        self.look_up(start)
    }

    #[inline(never)]
    fn claim_numbered(&mut self, taken: Known, scope: Scope) -> Identifier {
        let (base, inner) = (Name::new(self.text(taken.identifier)), self.inner);
        let mut number = match scope {
            _ if taken.holders.numbered_in == inner => taken.holders.number,
            Scope::Member => 0,
            _ => taken.holders.global_number,
        };
        let stem = base.trim_end_matches('_');
        let identifier = loop {
            number += 1;
            let mut digits = itoa::Buffer::new();
            let digits = digits.format(number);
            // A target may reserve a whole prefix, which no suffix escapes.
            let known = match (self.is_reserved)(&join_name(&[stem, "_", digits])) {
                true => self.look_up_parts(&["v", digits, "_", stem.trim_start_matches('_')]),
                false => self.look_up_parts(&[stem, "_", digits]),
            };
            if known.holders.take(scope, inner) {
                break known.identifier;
            }
        };
        let holders = &mut self.look_up_parts(&[&base]).holders;
        holders.number = number;
        holders.numbered_in = inner;
        if matches!(scope, Scope::Module | Scope::Type) {
            holders.global_number = number;
        }
        identifier
    }
}
