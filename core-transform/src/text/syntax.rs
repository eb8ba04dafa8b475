//! The trait through which a language takes part in the shared printing.

use orchil_core_ir::{FunctionId, InstId, TypeId, ValueId};

use super::{Code, Operator, Precedence, expression, statement};
use crate::Error;

/// How one language spells types, constants and ops.
///
/// The shared code prints control flow, `var`, `let`, `insert`, `store` and [operators](Self::operator).
/// Pointers are printed as the places that they point at, so `load` is only its operand.
pub trait Syntax<'m>: Sized {
    /// Why printing fails.
    type Error: From<Error>;

    /// What follows a 64-bit integer literal.
    const LONG_SUFFIX: &'static str = "l";

    /// The buffer.
    fn code(&mut self) -> &mut Code<'m>;

    /// Prints the type and the name of a local, such as `float weights[4]`. For a `var`, `ty` is
    /// the pointee.
    fn declarator(&mut self, value: ValueId, ty: TypeId) -> Result<(), Self::Error>;

    /// Prints a constant, and says how tightly it binds.
    fn constant(&mut self, value: ValueId) -> Result<Precedence, Self::Error>;

    /// Prints an instruction that has no operator, and says how tightly it binds. Start with the
    /// ops that the language spells in its own way, and end with
    /// [`common_expression`](Self::common_expression).
    fn expression(&mut self, inst: InstId) -> Result<Precedence, Self::Error>;

    /// The operator that computes an instruction, if the language has one.
    #[inline(always)]
    fn operator(&mut self, inst: InstId) -> Option<Operator> {
        Operator::of(self.code().module, inst)
    }

    /// Prints whole lines for an instruction that needs a special form, and says whether it did.
    /// It sees every statement but constructs and jumps first.
    fn special_statement(&mut self, _inst: InstId) -> Result<bool, Self::Error> {
        Ok(false)
    }

    /// Prints the right side of a local's declaration, where some languages allow braces.
    #[inline]
    fn initializer(&mut self, value: ValueId) -> Result<(), Self::Error> {
        self.value(value)
    }

    /// Prints whole lines at the top of a function's body.
    fn prologue(&mut self, _function: FunctionId) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Prints whatever goes before `if`, `switch` or a loop's keyword, such as `[unroll] `.
    fn construct_attributes(&mut self, _construct: InstId) {}

    /// Prints a value where any expression may stand.
    #[inline]
    fn value(&mut self, value: ValueId) -> Result<(), Self::Error> {
        self.operand(value, Precedence::Conditional)
    }

    /// Prints a value, in parentheses if it binds more loosely than `least`.
    #[inline]
    fn operand(&mut self, value: ValueId, least: Precedence) -> Result<(), Self::Error> {
        expression::operand(self, value, least)
    }

    /// Prints values with commas between them.
    fn list(&mut self, values: &[ValueId]) -> Result<(), Self::Error> {
        for (index, &value) in values.iter().enumerate() {
            if index > 0 {
                self.code().push(", ");
            }
            self.value(value)?;
        }
        Ok(())
    }

    /// Prints `function(arguments)`.
    #[inline]
    fn call(&mut self, function: &str, arguments: &[ValueId]) -> Result<Precedence, Self::Error> {
        if !function.is_empty() {
            self.code().push(function);
        }
        self.code().push("(");
        self.list(arguments)?;
        self.code().push(")");
        Ok(Precedence::Postfix)
    }

    /// Prints `.member`, `.x` or `[index]` for each index into a value of type `ty`.
    #[inline]
    fn indices(&mut self, ty: TypeId, indices: &[ValueId]) -> Result<(), Self::Error> {
        expression::indices(self, ty, indices)
    }

    /// Prints `load`, `let`, `access`, `swizzle`, `call`, or `select` as `?:`. Other ops are an error.
    #[inline]
    fn common_expression(&mut self, inst: InstId) -> Result<Precedence, Self::Error> {
        expression::common(self, inst)
    }

    /// Prints an instruction with its operator, or else as its [`expression`](Self::expression).
    #[inline]
    fn computation(&mut self, inst: InstId) -> Result<Precedence, Self::Error> {
        expression::computation(self, inst)
    }

    /// Prints ` {`, a function's statements, and `}` with a line break.
    fn body(&mut self, function: FunctionId) -> Result<(), Self::Error> {
        statement::body(self, function)
    }
}
