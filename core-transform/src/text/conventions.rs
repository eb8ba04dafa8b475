//! What the shared decisions need to know about a language.

use orchil_core_ir::{InstId, Module, Op};

/// The facts about a language that decide names and expressions before anything is printed.
///
/// By default, every op is an expression that spells each operand once.
pub trait Conventions {
    /// Whether an identifier is a keyword, or names something that the output uses.
    fn is_reserved(identifier: &str) -> bool;

    /// Whether an instruction needs a statement of its own: it is no expression in the language.
    fn stands_alone(_module: &Module, _inst: InstId) -> bool {
        false
    }

    /// Whether the language spells some operand of this instruction more than once.
    fn repeats_operands(_module: &Module, _inst: InstId) -> bool {
        false
    }

    /// Whether a pure op of the dialect must be spelt at every use of its result, as pointers and
    /// handles are.
    fn is_spelt_at_use(_op: Op) -> bool {
        false
    }
}
