//! The operators of C, and how tightly they bind.

use orchil_core_ir::{Class, InstId, Module, Op};

/// How tightly an expression binds, from the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Precedence {
    /// `c ? a : b`. Anything may stand where this is asked for.
    Conditional,
    /// `&&` and `||`.
    Logical,
    /// `&`, `|`, `^` and shifts.
    Bitwise,
    /// `==`, `<` and the like.
    Comparison,
    /// `+` and `-`.
    Sum,
    /// `*`, `/` and `%`.
    Product,
    /// A prefix operator, a cast or a negative literal.
    Prefix,
    /// A name, call, member or element.
    Postfix,
}

/// A prefix or infix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    /// The symbol.
    pub symbol: &'static str,
    /// How tightly it binds. [`Precedence::Prefix`] takes one operand, the others two.
    pub precedence: Precedence,
}

impl Operator {
    /// The operator that C has for an instruction's op. A backend must still decide whether it
    /// means the same in its language for these operand types.
    #[inline]
    pub fn of(module: &Module, inst: InstId) -> Option<Self> {
        use Precedence::{Bitwise, Comparison, Logical, Prefix, Product, Sum};
        let is_logical = || Class::BOOL.admits(module.result_ty(inst));
        let (symbol, precedence) = match module.op(inst) {
            Op::Add => ("+", Sum),
            Op::Sub => ("-", Sum),
            Op::Mul | Op::Scale => ("*", Product),
            Op::Div => ("/", Product),
            Op::Rem => ("%", Product),
            Op::Neg => ("-", Prefix),
            Op::Not if is_logical() => ("!", Prefix),
            Op::And if is_logical() => ("&&", Logical),
            Op::Or if is_logical() => ("||", Logical),
            Op::Not => ("~", Prefix),
            Op::And => ("&", Bitwise),
            Op::Or => ("|", Bitwise),
            Op::Xor => ("^", Bitwise),
            Op::Shl => ("<<", Bitwise),
            Op::Shr => (">>", Bitwise),
            Op::Eq => ("==", Comparison),
            Op::Ne => ("!=", Comparison),
            Op::Lt => ("<", Comparison),
            Op::Le => ("<=", Comparison),
            Op::Gt => (">", Comparison),
            Op::Ge => (">=", Comparison),
            _ => return None,
        };
        Some(Self { symbol, precedence })
    }

    /// Whether `a op b op c` goes without parentheses although mixtures of such operators get them.
    /// Some languages demand them in a chain of shifts.
    pub(super) fn chains(self) -> bool {
        self.precedence < Precedence::Comparison && !matches!(self.symbol, "<<" | ">>")
    }

    /// What the left and the right operand must bind like to go without parentheses. Mixed
    /// logical and bitwise operators always get them, as compilers and readers prefer.
    pub(super) fn operand_precedence(self) -> [Precedence; 2] {
        use Precedence::{Bitwise, Comparison, Logical, Postfix, Prefix, Product, Sum};
        match self.precedence {
            Logical => [Comparison; 2],
            Bitwise => [Prefix; 2],
            Comparison => [Sum; 2],
            Sum => [Sum, Product],
            Product => [Product, Prefix],
            _ => [Postfix; 2],
        }
    }
}
