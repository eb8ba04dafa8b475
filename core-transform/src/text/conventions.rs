//! What the shared decisions need to know about a language.

use std::marker::PhantomData;

use orchil_core_ir::{InstId, Module, Op};

use super::Grammar;

/// The facts about a language that decide names, expressions and statements before anything is
/// printed. They may depend on the value, such as a version that is chosen at run time.
///
/// By default the grammar is C's, and every op is an expression that spells each operand once.
pub trait Language {
    /// Whether an identifier is a keyword, or names something that the output uses.
    fn is_reserved(&self, identifier: &str) -> bool;

    /// The forms of statements and expressions that the language has.
    fn grammar(&self) -> Grammar {
        Grammar::C
    }

    /// Whether an instruction needs a statement of its own: it is no expression in the language.
    fn stands_alone(&self, _module: &Module, _inst: InstId) -> bool {
        false
    }

    /// Whether the language spells some operand of this instruction more than once.
    fn repeats_operands(&self, _module: &Module, _inst: InstId) -> bool {
        false
    }

    /// Whether a pure op of the dialect must be spelt at every use of its result, as pointers and
    /// handles are.
    fn is_spelt_at_use(&self, _op: Op) -> bool {
        false
    }
}

/// The short form of [`Language`], for one that has C's grammar and the same rules in every version.
pub trait Conventions {
    /// See [`Language::is_reserved`].
    fn is_reserved(identifier: &str) -> bool;

    /// See [`Language::stands_alone`].
    fn stands_alone(_module: &Module, _inst: InstId) -> bool {
        false
    }

    /// See [`Language::repeats_operands`].
    fn repeats_operands(_module: &Module, _inst: InstId) -> bool {
        false
    }

    /// See [`Language::is_spelt_at_use`].
    fn is_spelt_at_use(_op: Op) -> bool {
        false
    }
}

/// The [`Language`] that a type's [`Conventions`] describe.
pub(super) struct Unversioned<C>(pub(super) PhantomData<C>);

impl<C: Conventions> Language for Unversioned<C> {
    fn is_reserved(&self, identifier: &str) -> bool {
        C::is_reserved(identifier)
    }

    fn stands_alone(&self, module: &Module, inst: InstId) -> bool {
        C::stands_alone(module, inst)
    }

    fn repeats_operands(&self, module: &Module, inst: InstId) -> bool {
        C::repeats_operands(module, inst)
    }

    fn is_spelt_at_use(&self, op: Op) -> bool {
        C::is_spelt_at_use(op)
    }
}
