//! What printers of curly-brace languages share: names, which values become expressions, statements,
//! loop shapes and parentheses.
//!
//! A backend implements [`Syntax`] on a struct that holds a [`Code`], prints its module-scope
//! declarations and function heads itself, and leaves each body to [`Syntax::body`]. The module
//! must have been through [`values_to_vars`](crate::values_to_vars) and
//! [`legalize_exits`](crate::legalize_exits).

mod code;
mod conventions;
mod else_if_chains;
mod expression;
mod function_effects;
mod grammar;
mod identifiers;
mod line_directives;
mod loop_shape;
mod loops;
mod names;
mod operator;
mod reserved_words;
mod schedule;
mod statement;
mod switches;
mod syntax;

pub use code::{Code, Mark, Word};
pub use conventions::{Conventions, Language};
pub use expression::no_spelling;
pub use grammar::Grammar;
pub use identifiers::identifier;
pub use line_directives::LineDirectives;
pub use names::Names;
pub use operator::{Operator, Precedence};
pub use reserved_words::ReservedWords;
pub use syntax::Syntax;
