//! Where a language's statements and expressions differ from C's.

use super::LineDirectives;

/// The forms that the shared printer may use. Start from [`Grammar::C`] and change what differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grammar {
    /// `if (a)`, `while (a)` and `switch (a)`. Without it they are `if a` and so on.
    pub parenthesized_conditions: bool,
    /// `c ? a : b`. Without it the language spells `select` itself, and evaluates all its operands.
    pub conditional_operator: bool,
    /// Several assignments in the last clause of `for`, with commas between them.
    pub comma_operator: bool,
    /// `do { … } while (a);`.
    pub do_while: bool,
    /// `loop { … continuing { … break if a; } }`, for every loop that is no `for` or `while`.
    pub continuing_blocks: bool,
    /// `case 1, 2, default: { … }`, where a case never falls through and so needs no final `break`.
    pub case_lists: bool,
    /// Hundreds of `else if` in a row. Without it, for compilers that count each as nesting, a long
    /// chain stays a switch that runs once.
    pub long_else_if_chains: bool,
    /// How source lines are shown, for a module that [shows them](orchil_core_ir::Module::shows_source_locations).
    pub line_directives: LineDirectives,
}

impl Grammar {
    /// The grammar of C.
    pub const C: Self = Self {
        parenthesized_conditions: true,
        conditional_operator: true,
        comma_operator: true,
        do_while: true,
        continuing_blocks: false,
        case_lists: false,
        long_else_if_chains: true,
        line_directives: LineDirectives::Named,
    };

    /// What goes before and after the condition of `if`, `while` or `switch`.
    pub(super) fn condition_brackets(self) -> [&'static str; 2] {
        match self.parenthesized_conditions {
            true => ["(", ")"],
            false => ["", ""],
        }
    }
}
