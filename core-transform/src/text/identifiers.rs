//! Makes identifiers of names, and keeps those of one scope apart.
//!
//! A source name is kept where the target allows it. Otherwise it is reduced to letters, digits
//! and underscores and numbered until it is free, so no name can act as code or capture another.

use indexmap::IndexMap;
use indexmap::map::Entry;
use orchil_core_ir::{Name, join_name};
use rustc_hash::FxBuildHasher;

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
    // Two underscores in a row are reserved in C++.
    let is_kept = |at: usize| {
        IS_ALPHANUMERIC[usize::from(name[at])]
            || (name[at] == b'_' && (at == 0 || name[at - 1] != b'_'))
    };
    (0..name.len()).take_while(|&at| is_kept(at)).count()
}

/// The nearest thing to `name` that is an identifier in any C-like language. It may still be a
/// reserved word. What follows a `(` is a mangled signature, and is dropped.
pub fn identifier(name: &str) -> Name {
    let bytes = name.as_bytes();
    let kept = clean_length(bytes);
    if matches!(bytes.get(kept), None | Some(b'(')) && is_legal(&bytes[..kept]) {
        return name[..kept].into();
    }
    let (mut buffer, mut length) = ([0; MAX_LENGTH], 0);
    for &byte in &bytes[..bytes.len().min(MAX_LENGTH)] {
        if IS_ALPHANUMERIC[usize::from(byte)] {
            buffer[length] = byte;
        } else if byte == b'(' {
            break;
        } else if length == 0 || buffer[length - 1] == b'_' {
            continue;
        } else {
            buffer[length] = b'_';
        }
        length += 1;
    }
    let words = &buffer[..length];
    let words = words.strip_suffix(b"_").unwrap_or(words);
    let text = str::from_utf8(words).expect("only ASCII was kept");
    match is_legal(words) {
        true => text.into(),
        false => join_name(&["v", text]),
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

/// An identifier that a [`Registry`] has given out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Identifier(u32);

#[derive(Debug)]
pub(super) struct Registry {
    is_reserved: fn(&str) -> bool,
    known: IndexMap<Name, Holders, FxBuildHasher>,
    /// The number of the current struct or function.
    inner: u32,
}

impl Registry {
    pub(super) fn new(is_reserved: fn(&str) -> bool) -> Self {
        Self {
            is_reserved,
            known: IndexMap::with_capacity_and_hasher(USUAL_COUNT, FxBuildHasher),
            inner: 1,
        }
    }

    /// Starts the scope of the next struct or function.
    pub(super) fn enter(&mut self) {
        self.inner += 1;
    }

    #[inline]
    pub(super) fn text(&self, identifier: Identifier) -> &Name {
        let found = self.known.get_index(identifier.0 as usize);
        found.expect("the identifier is of this registry").0
    }

    /// Takes an identifier if it is free. Otherwise the error says where it is known.
    fn take(&mut self, name: Name, scope: Scope) -> Result<Identifier, Identifier> {
        let entry = self.known.entry(name);
        let identifier = Identifier(entry.index() as u32);
        let holders = match entry {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let holders = Holders {
                    is_taken_everywhere: (self.is_reserved)(new.key()),
                    ..Holders::default()
                };
                new.insert(holders)
            }
        };
        match holders.take(scope, self.inner) {
            true => Ok(identifier),
            false => Err(identifier),
        }
    }

    /// A free identifier near `hint`.
    pub(super) fn claim(&mut self, hint: &Name, scope: Scope) -> Identifier {
        let bytes = hint.as_bytes();
        let base = match clean_length(bytes) == bytes.len() && is_legal(bytes) {
            true => hint.clone(),
            false => identifier(hint),
        };
        (self.take(base, scope)).unwrap_or_else(|taken| self.claim_numbered(taken, scope))
    }

    #[inline(never)]
    fn claim_numbered(&mut self, taken: Identifier, scope: Scope) -> Identifier {
        let (base, earlier) = (self.text(taken).clone(), self.known[taken.0 as usize]);
        let mut number = match scope {
            _ if earlier.numbered_in == self.inner => earlier.number,
            Scope::Member => 0,
            _ => earlier.global_number,
        };
        let stem = base.trim_end_matches('_');
        loop {
            number += 1;
            let mut digits = itoa::Buffer::new();
            let digits = digits.format(number);
            let mut name = join_name(&[stem, "_", digits]);
            // A target may reserve a whole prefix, which no suffix escapes.
            if (self.is_reserved)(&name) {
                name = join_name(&["v", digits, "_", stem.trim_start_matches('_')]);
            }
            if let Ok(identifier) = self.take(name, scope) {
                let holders = &mut self.known[taken.0 as usize];
                holders.number = number;
                holders.numbered_in = self.inner;
                if matches!(scope, Scope::Module | Scope::Type) {
                    holders.global_number = number;
                }
                return identifier;
            }
        }
    }
}
