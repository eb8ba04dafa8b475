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

/// Nearly all identifiers fit in this many bytes.
const PADDED: usize = 32;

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
    let mut length = 0;
    loop {
        while name
            .get(length)
            .is_some_and(|&byte| IS_ALPHANUMERIC[usize::from(byte)])
        {
            length += 1;
        }
        // Two underscores in a row are reserved in C++.
        if name.get(length) != Some(&b'_') || name[..length].ends_with(b"_") {
            return length;
        }
        length += 1;
    }
}

/// Room to spell any identifier in, with its number.
type Window = [u8; 256];

/// The nearest thing to `name` that is an identifier in any C-like language. It may still be a
/// reserved word. What follows a `(` is a mangled signature, and is dropped.
pub fn identifier(name: &str) -> Name {
    let mut window = [0; _];
    let spelling = spell(&mut window, name);
    as_text(&window[..spelling.len]).into()
}

fn as_text(identifier: &[u8]) -> &str {
    str::from_utf8(identifier).expect("an identifier is ASCII")
}

struct Spelling {
    len: usize,
    /// Whether it is the start of the name that it was made from.
    is_prefix: bool,
}

#[inline]
fn spell(window: &mut Window, name: &str) -> Spelling {
    let name = name.as_bytes();
    let cut = &name[..name.len().min(MAX_LENGTH)];
    let kept = clean_length(cut);
    let is_prefix = matches!(name.get(kept), None | Some(b'(')) && is_legal(&cut[..kept]);
    let len = match is_prefix {
        true => {
            window[..kept].copy_from_slice(&cut[..kept]);
            kept
        }
        false => spell_words(window, cut),
    };
    Spelling { len, is_prefix }
}

/// Spells the runs of letters and digits, with an underscore between them, and gives the length.
#[inline(never)]
fn spell_words(window: &mut Window, name: &[u8]) -> usize {
    let (mut len, mut is_in_word) = (0u8, false);
    for &byte in name {
        let is_kept = IS_ALPHANUMERIC[usize::from(byte)];
        if byte == b'(' {
            break;
        }
        window[usize::from(len)] = if is_kept { byte } else { b'_' };
        len += u8::from(is_kept | is_in_word);
        is_in_word = is_kept;
    }
    let len = usize::from(len.saturating_sub((!is_in_word).into()));
    if is_legal(&window[..len]) {
        return len;
    }
    window.copy_within(..len, 1);
    window[0] = b'v';
    len + 1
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
    len: u32,
}

impl Identifier {
    #[inline]
    pub(super) fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len()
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
    /// All identifiers, end to end, and behind them a [`Window`] to spell the next one in.
    text: Vec<u8>,
    end: usize,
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
    pub(super) fn new(is_reserved: fn(&str) -> bool, expected: usize) -> Self {
        let count = expected.max(USUAL_COUNT);
        Self {
            is_reserved,
            text: vec![0; count * 18],
            end: 0,
            known: HashTable::with_capacity(count),
            inner: 1,
        }
    }

    /// Starts the scope of the next struct or function.
    pub(super) fn enter(&mut self) {
        self.inner += 1;
    }

    pub(super) fn bytes(&self, identifier: Identifier) -> &[u8] {
        &self.text[identifier.range()]
    }

    pub(super) fn text(&self, identifier: Identifier) -> &str {
        as_text(self.bytes(identifier))
    }

    /// A short identifier, and whatever follows it.
    #[inline]
    pub(super) fn padded(&self, identifier: Identifier) -> Option<&[u8; PADDED]> {
        let start = identifier.start as usize;
        let padded = self.text.get(start..start + PADDED)?.as_array()?;
        (identifier.len() <= PADDED).then_some(padded)
    }

    #[inline]
    fn window(&mut self) -> &mut Window {
        if self.text.len() < self.end + size_of::<Window>() {
            self.grow();
        }
        let window = self.text[self.end..].first_chunk_mut();
        window.expect("there is room for a window")
    }

    #[cold]
    fn grow(&mut self) {
        self.text.resize(self.text.len() * 2, 0);
    }

    /// The temporary with this number. No other identifier has that form, so it needs no claim.
    #[inline]
    pub(super) fn temporary(&mut self, mut number: u32) -> Identifier {
        let (start, len) = (self.end as u32, number.max(1).ilog10() + 2);
        let window = self.window();
        window[0] = b'_';
        for digit in window[1..len as usize].iter_mut().rev() {
            *digit = b'0' + (number % 10) as u8;
            number /= 10;
        }
        self.end += len as usize;
        Identifier { start, len }
    }

    /// What is known about the identifier in the window. `text` is the same, if it is at hand.
    #[inline(always)]
    fn look_up(&mut self, len: usize, text: Option<&str>) -> &mut Known {
        let identifier = Identifier {
            start: self.end as u32,
            len: len as u32,
        };
        let spelling = &self.text[identifier.range()];
        let entry = self.known.entry(
            hash(spelling),
            |known| self.text[known.identifier.range()] == *spelling,
            |known| hash(&self.text[known.identifier.range()]),
        );
        let add = || {
            self.end += len;
            let holders = Holders {
                is_taken_everywhere: (self.is_reserved)(text.unwrap_or_else(|| as_text(spelling))),
                ..Holders::default()
            };
            Known {
                identifier,
                holders,
            }
        };
        entry.or_insert_with(add).into_mut()
    }

    /// A free identifier near `hint`.
    pub(super) fn claim(&mut self, hint: &str, scope: Scope) -> Identifier {
        let (Spelling { len, is_prefix }, inner) = (spell(self.window(), hint), self.inner);
        let known = self.look_up(len, hint.get(..len).filter(|_| is_prefix));
        if known.holders.take(scope, inner) {
            return known.identifier;
        }
        let taken = *known;
        self.claim_numbered(taken, scope)
    }

    #[inline(never)]
    fn look_up_text(&mut self, text: &str) -> &mut Known {
        self.window()[..text.len()].copy_from_slice(text.as_bytes());
        self.look_up(text.len(), Some(text))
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
            let mut name = join_name(&[stem, "_", digits]);
            // A target may reserve a whole prefix, which no suffix escapes.
            if (self.is_reserved)(&name) {
                name = join_name(&["v", digits, "_", stem.trim_start_matches('_')]);
            }
            let known = self.look_up_text(&name);
            if known.holders.take(scope, inner) {
                break known.identifier;
            }
        };
        let holders = &mut self.look_up_text(&base).holders;
        holders.number = number;
        holders.numbered_in = inner;
        if matches!(scope, Scope::Module | Scope::Type) {
            holders.global_number = number;
        }
        identifier
    }
}
