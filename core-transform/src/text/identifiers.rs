//! Makes identifiers of names, and keeps those of one scope apart.
//!
//! A source name is kept where the target allows it. Otherwise it is reduced to letters, digits
//! and underscores and numbered until it is free, so no name can act as code or capture another.

use std::panic::{RefUnwindSafe, UnwindSafe};

use orchil_core_ir::{Name, join_name};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

/// Longer names are cut, since some compilers limit identifiers.
const MAX_LENGTH: usize = 200;

/// The nearest thing to `name` that is an identifier in any C-like language. It may still be a
/// reserved word. What follows a `(` is a mangled signature, and is dropped.
pub fn identifier(name: &str) -> Name {
    let name = &name[..name.floor_char_boundary(MAX_LENGTH)];
    if is_identifier(name) {
        return name.into();
    }
    if let Some((unmangled, _)) = name.split_once('(') {
        return identifier(unmangled);
    }
    let mut parts = SmallVec::<[&str; 8]>::new();
    for word in name.split(|c: char| !c.is_ascii_alphanumeric()) {
        match (word.as_bytes(), parts.is_empty()) {
            ([], _) => {}
            ([b'0'..=b'9', ..], true) => parts.extend(["v", word]),
            (_, true) => parts.push(word),
            (_, false) => parts.extend(["_", word]),
        }
    }
    join_name(if parts.is_empty() { &["v"] } else { &parts })
}

/// Whether a name can stay as it is. C++ reserves two underscores in a row, and an underscore with
/// only digits after it is one of our temporaries.
fn is_identifier(name: &str) -> bool {
    let starts_well = match name.as_bytes() {
        [] | [b'0'..=b'9', ..] => false,
        [b'_', rest @ ..] => !rest.iter().all(u8::is_ascii_digit),
        _ => true,
    };
    let mut previous = 0;
    starts_well
        && name.bytes().all(|c| {
            let before = std::mem::replace(&mut previous, c);
            c.is_ascii_alphanumeric() || (c == b'_' && before != b'_')
        })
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

/// The identifiers that are taken, in all scopes.
pub(super) struct Registry {
    is_reserved: IsReserved,
    claims: FxHashMap<Name, Claims>,
    current: InnerScope,
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.claims.fmt(f)
    }
}

impl Registry {
    pub(super) fn new(is_reserved: IsReserved, capacity: usize) -> Self {
        Self {
            is_reserved,
            claims: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
            current: InnerScope(1),
        }
    }

    /// Starts the scope of the next struct or function.
    pub(super) fn enter(&mut self) {
        self.current.0 += 1;
    }

    fn claims_on(&mut self, name: &Name) -> &mut Claims {
        self.claims.entry(name.clone()).or_insert_with(|| Claims {
            is_taken_everywhere: (self.is_reserved)(name),
            ..Claims::default()
        })
    }

    /// A free identifier near `hint`.
    pub(super) fn claim(&mut self, hint: &str, scope: Scope) -> Name {
        let (base, current) = (identifier(hint), self.current);
        let claims = self.claims_on(&base);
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
            let name = self.numbered(&base, suffix);
            if self.claims_on(&name).take(scope, current) {
                break name;
            }
        };
        let claims = self.claims_on(&base);
        claims.suffix = suffix;
        claims.suffixed_in = current;
        if scope.is_global() {
            claims.global_suffix = suffix;
        }
        name
    }

    fn numbered(&self, base: &str, number: u32) -> Name {
        let stem = base.trim_end_matches('_');
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(number);
        let name = join_name(&[stem, "_", digits]);
        // A target may reserve a whole prefix, which no suffix escapes.
        match (self.is_reserved)(&name) {
            true => join_name(&["v", digits, "_", stem.trim_start_matches('_')]),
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
