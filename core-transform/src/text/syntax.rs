//! The trait through which a language takes part in the shared printing.

use orchil_core_ir::{FunctionId, InstId, Scalar, TypeId, ValueId};

use super::{Code, Operator, Precedence, expression, statement};
use crate::Error;

/// How one language spells types, constants and ops.
///
/// The shared code prints control flow, `var`, `let`, `insert`, `store` and [operators](Self::operator).
/// By default a pointer is printed as the [place](Self::place) that it points at, so `load` is only
/// its operand.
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

    /// Prints the declarator of a local that is assigned to later: the result of `var` or `insert`.
    /// A language with both `let` and `var` prints the second here.
    fn variable_declarator(&mut self, value: ValueId, ty: TypeId) -> Result<(), Self::Error> {
        self.declarator(value, ty)
    }

    /// Prints a constant, and says how tightly it binds.
    fn constant(&mut self, value: ValueId) -> Result<Precedence, Self::Error>;

    /// Prints an instruction that has no operator, and says how tightly it binds. Start with the
    /// ops that the language spells in its own way, and end with
    /// [`common_expression`](Self::common_expression).
    fn expression(&mut self, inst: InstId) -> Result<Precedence, Self::Error>;

    /// The operator that computes an instruction, if the language has one.
    fn operator(&mut self, inst: InstId) -> Option<Operator> {
        Operator::of(self.code().module, inst)
    }

    /// Whether this operator applies a scalar to each component of a vector, so that an operand
    /// that repeats one scalar can be printed as that scalar.
    fn broadcasts(&mut self, _inst: InstId, _operator: Operator) -> bool {
        true
    }

    /// Prints the place that a pointer points at, for a load, a store or an access, and says how
    /// tightly it binds. A language with explicit pointers prints `*p` here.
    fn place(&mut self, pointer: ValueId) -> Result<Precedence, Self::Error> {
        self.operand(pointer, Precedence::Postfix)?;
        Ok(Precedence::Postfix)
    }

    /// Prints the literal after `case`.
    fn case_value(&mut self, scalar: Scalar, bits: u64) -> Result<(), Self::Error> {
        let code = match scalar.is_signed() {
            true => self.code().integer(scalar.sign_extend(bits)),
            false => self.code().integer(bits).push("u"),
        };
        if scalar.bits() == 64 {
            code.push(Self::LONG_SUFFIX);
        }
        Ok(())
    }

    /// Prints whole lines for an instruction that needs a special form, and says whether it did.
    /// It sees every statement but constructs and jumps first.
    fn special_statement(&mut self, _inst: InstId) -> Result<bool, Self::Error> {
        Ok(false)
    }

    /// Prints the right side of a local's declaration, where some languages allow braces.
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
    fn value(&mut self, value: ValueId) -> Result<(), Self::Error> {
        self.operand(value, Precedence::Conditional)
    }

    /// Prints a value, in parentheses if it binds more loosely than `least`.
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
    fn call(&mut self, function: &str, arguments: &[ValueId]) -> Result<Precedence, Self::Error> {
        self.code().push(function).push("(");
        self.list(arguments)?;
        self.code().push(")");
        Ok(Precedence::Postfix)
    }

    /// Prints `.member`, `.x` or `[index]` for each index into a value of type `ty`.
    fn indices(&mut self, ty: TypeId, indices: &[ValueId]) -> Result<(), Self::Error> {
        expression::indices(self, ty, indices)
    }

    /// Prints `load`, `let`, `access`, `swizzle`, `call`, or `select` as `?:`. Other ops are an error.
    fn common_expression(&mut self, inst: InstId) -> Result<Precedence, Self::Error> {
        expression::common(self, inst)
    }

    /// Prints an instruction with its operator, or else as its [`expression`](Self::expression).
    fn computation(&mut self, inst: InstId) -> Result<Precedence, Self::Error> {
        expression::computation(self, inst)
    }

    /// Prints ` {`, a function's statements, and `}` with a line break.
    fn body(&mut self, function: FunctionId) -> Result<(), Self::Error> {
        statement::body(self, function)
    }
}
