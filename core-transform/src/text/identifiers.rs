//! Makes identifiers of names, and keeps those of one scope apart.
//!
//! A source name is kept where the target allows it. Otherwise it is reduced to letters, digits
//! and underscores and numbered until it is free, so no name can act as code or capture another.

use std::hash::BuildHasher;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use hashbrown::HashTable;
use orchil_core_ir::Name;
use rustc_hash::FxBuildHasher;

/// Longer names are cut, since some compilers limit identifiers.
const MAX_LENGTH: usize = 200;

/// The nearest thing to `name` that is an identifier in any C-like language. It may still be a
/// reserved word. What follows a `(` is a mangled signature, and is dropped.
pub fn identifier(name: &str) -> Name {
    match legal_part(name) {
        Some(legal) => legal.into(),
        None => {
            let mut text = String::new();
            push_words(&mut text, name);
            text.into()
        }
    }
}

fn push_identifier(text: &mut String, name: &str) {
    match legal_part(name) {
        Some(legal) => text.push_str(legal),
        None => push_words(text, name),
    }
}

fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(MAX_LENGTH)]
}

/// A name without its signature, if that is an identifier as it stands.
fn legal_part(name: &str) -> Option<&str> {
    let name = shortened(name);
    let (legal, rest) = name.split_at(legal_length(name));
    (starts_well(legal) && (rest.is_empty() || rest.starts_with('('))).then_some(legal)
}

/// Appends the runs of letters and digits in a name, with underscores between them.
fn push_words(text: &mut String, name: &str) {
    let start = text.len();
    let mut is_in_word = false;
    for byte in shortened(name).bytes().take_while(|&byte| byte != b'(') {
        let starts_word = !std::mem::replace(&mut is_in_word, byte.is_ascii_alphanumeric());
        if !is_in_word {
            continue;
        }
        if starts_word && text.len() > start {
            text.push('_');
        } else if starts_word && byte.is_ascii_digit() {
            text.push('v');
        }
        text.push(byte.into());
    }
    if text.len() == start {
        text.push('v');
    }
}

/// How many bytes at the start are letters, digits and single underscores. C++ reserves two
/// underscores in a row.
fn legal_length(name: &str) -> usize {
    let mut previous = 0;
    let is_legal = |&c: &u8| {
        let before = std::mem::replace(&mut previous, c);
        c.is_ascii_alphanumeric() | ((c == b'_') & (before != b'_'))
    };
    name.bytes().take_while(is_legal).count()
}

/// An underscore with only digits after it is one of our temporaries.
fn starts_well(name: &str) -> bool {
    match name.as_bytes() {
        [] | [b'0'..=b'9', ..] => false,
        [b'_', rest @ ..] => !rest.iter().all(u8::is_ascii_digit),
        _ => true,
    }
}

/// A range of a [`Registry`]'s text. The default is the empty string, for what has no name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Identifier {
    start: u32,
    end: u32,
}

impl Identifier {
    pub(super) const NONE: Self = Self { start: 0, end: 0 };

    fn in_text(self, text: &str) -> &str {
        &text[self.range()]
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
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

impl Scope {
    fn is_global(self) -> bool {
        matches!(self, Self::Module | Self::Type)
    }
}

/// Counts the structs and functions, each of which has a scope of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct InnerScope(u32);

/// Where one identifier is taken, and which suffixes have been tried after it.
#[derive(Clone, Copy, Debug, Default)]
struct Claims {
    /// It is reserved, or names a type.
    is_taken_everywhere: bool,
    is_global: bool,
    /// The last struct or function that declared it.
    declared_in: InnerScope,
    /// The last suffix that was tried, and in which struct or function.
    suffix: u32,
    suffixed_in: InnerScope,
    /// The last suffix that was tried at module scope, where functions start counting.
    global_suffix: u32,
}

impl Claims {
    /// Takes the identifier if it is free, and says whether it was.
    fn take(&mut self, scope: Scope, current: InnerScope) -> bool {
        let is_free = !self.is_taken_everywhere
            && (scope == Scope::Member || !self.is_global)
            && (scope.is_global() || self.declared_in != current);
        if is_free {
            self.declared_in = current;
            self.is_global |= scope.is_global();
            self.is_taken_everywhere = scope == Scope::Type;
        }
        is_free
    }
}

/// Says whether a word is reserved. The bounds keep [`Names`](super::Names) a plain value.
pub(super) type IsReserved = Box<dyn Fn(&str) -> bool + Send + Sync + UnwindSafe + RefUnwindSafe>;

/// The identifiers that are taken, in all scopes. It is a string interner: they share one buffer.
pub(super) struct Registry {
    is_reserved: IsReserved,
    text: String,
    claims: HashTable<(Identifier, Claims)>,
    current: InnerScope,
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let claims = self.claims.iter();
        let entries = claims.map(|&(identifier, claims)| (self.spelling(identifier), claims));
        f.debug_map().entries(entries).finish()
    }
}

impl Registry {
    pub(super) fn new(is_reserved: IsReserved, capacity: usize) -> Self {
        const USUAL_LENGTH: usize = 16;
        Self {
            is_reserved,
            text: String::with_capacity(capacity * USUAL_LENGTH),
            claims: HashTable::with_capacity(capacity),
            current: InnerScope(1),
        }
    }

    /// Starts the scope of the next struct or function.
    pub(super) fn enter(&mut self) {
        self.current.0 += 1;
    }

    #[inline]
    pub(super) fn spelling(&self, identifier: Identifier) -> &str {
        identifier.in_text(&self.text)
    }

    /// The identifier that `spell` appends. It is neither checked nor claimed.
    pub(super) fn add(&mut self, spell: impl FnOnce(&mut String)) -> Identifier {
        let start = self.text.len() as u32;
        spell(&mut self.text);
        let end = self.text.len() as u32;
        Identifier { start, end }
    }

    fn claims_on(&mut self, identifier: Identifier) -> &mut Claims {
        let spelling = |identifier: Identifier| &self.text.as_bytes()[identifier.range()];
        let hash = |identifier| FxBuildHasher.hash_one(spelling(identifier));
        let own = spelling(identifier);
        let is_own = |&(other, _): &(Identifier, Claims)| spelling(other) == own;
        let unclaimed = || Claims {
            is_taken_everywhere: (self.is_reserved)(identifier.in_text(&self.text)),
            ..Claims::default()
        };
        let entry = (self.claims).entry(hash(identifier), is_own, |&(other, _)| hash(other));
        let (_, claims) = entry
            .or_insert_with(|| (identifier, unclaimed()))
            .into_mut();
        claims
    }

    /// A free identifier near `hint`.
    pub(super) fn claim(&mut self, hint: &str, scope: Scope) -> Identifier {
        let (base, current) = (self.add(|text| push_identifier(text, hint)), self.current);
        let claims = self.claims_on(base);
        if claims.take(scope, current) {
            return base;
        }
        let mut suffix = match scope {
            _ if claims.suffixed_in == current => claims.suffix,
            Scope::Member => 0,
            _ => claims.global_suffix,
        };
        let name = loop {
            suffix += 1;
            let name = self.numbered(base, suffix);
            if self.claims_on(name).take(scope, current) {
                break name;
            }
        };
        let claims = self.claims_on(base);
        claims.suffix = suffix;
        claims.suffixed_in = current;
        if scope.is_global() {
            claims.global_suffix = suffix;
        }
        name
    }

    fn numbered(&mut self, base: Identifier, number: u32) -> Identifier {
        let stem = Name::new(self.spelling(base).trim_end_matches('_'));
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(number);
        let name = self.add(|text| text.extend([&stem, "_", digits]));
        // A target may reserve a whole prefix, which no suffix escapes.
        match (self.is_reserved)(self.spelling(name)) {
            true => self.add(|text| text.extend(["v", digits, "_", stem.trim_start_matches('_')])),
            false => name,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::identifier;

    #[test]
    fn a_name_is_reduced_to_its_words() {
        for (name, expected) in [
            ("_colour_1", "_colour_1"),
            ("shade(vf3;", "shade"),
            ("type.Camera(", "type_Camera"),
            ("__a__b_", "a_b"),
            ("größe", "gr_e"),
            ("2.sides", "v2_sides"),
            ("_12", "v12"),
            ("(", "v"),
            ("", "v"),
        ] {
            assert_eq!(identifier(name), expected, "{name}");
        }
    }
}
