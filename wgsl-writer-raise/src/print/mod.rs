//! Spells a raised module in WGSL.

mod constants;
mod declarations;
mod expressions;
mod functions;
mod signatures;
mod types;

use std::sync::LazyLock;

use orchil_core_ir::{FunctionId, InstId, Module, Name, Op, TypeId, Use, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::text::{
    Code, Grammar, Language, LineDirectives, Names, Operator, Precedence, ReservedWords, Syntax,
};
use rustc_hash::FxHashMap;

use crate::{dialect, formats, raise};

pub(crate) use functions::scan_function;

/// How tightly an expression that has been printed binds.
type Printed = Result<Precedence, Error>;

/// Prints a module that [`raise`](crate::raise()) has been through.
pub fn print(module: &Module) -> Result<String, Error> {
    Ok(print_with_names(module)?.0)
}

pub(crate) fn print_with_names(module: &Module) -> Result<(String, Names), Error> {
    let mut printer = Printer {
        code: Code::for_language(module, Wgsl),
        module,
        entry: raise::entry_point(module)?,
        named_constants: FxHashMap::default(),
    };
    printer.directives();
    printer.module_scope()?;
    for index in 0..printer.code.functions().len() {
        let function = printer.code.functions()[index];
        printer.code.paragraph().enter_function();
        printer.signature(function)?;
        printer.body(function)?;
    }
    Ok(printer.code.finish())
}

pub(crate) fn is_reserved(identifier: &str) -> bool {
    static WORDS: LazyLock<ReservedWords> =
        LazyLock::new(|| ReservedWords::new(include_str!("reserved_words.txt")));
    WORDS.contains(identifier)
        || (identifier.starts_with('r') && formats::names().any(|name| name == identifier))
}

/// Whether a variable is only read. An array stays a `var`, which compilers index without a copy.
fn never_changes(module: &Module, value: ValueId) -> bool {
    let is_load = |user: Use| module.op(user.inst) == Op::Load;
    module.def_op(value) == Some(Op::Var)
        && module.types.as_array(module.content_ty(value)).is_none()
        && module.final_uses(value).all(is_load)
}

#[derive(Clone, Copy)]
struct Wgsl;

impl Language for Wgsl {
    fn is_reserved(&self, identifier: &str) -> bool {
        is_reserved(identifier)
    }

    fn grammar(&self) -> Grammar {
        let mut grammar = Grammar::C;
        grammar.parenthesized_conditions = false;
        grammar.conditional_operator = false;
        grammar.comma_operator = false;
        grammar.do_while = false;
        grammar.continuing_blocks = true;
        grammar.case_lists = true;
        grammar.long_else_if_chains = false;
        grammar.line_directives = LineDirectives::Comments;
        grammar
    }

    /// Its result is no data, and would otherwise be spelt at each use as a pointer is.
    fn stands_alone(&self, module: &Module, inst: InstId) -> bool {
        matches!(module.op(inst), Op::Dialect(op) if op == &dialect::COMPARE_EXCHANGE_WEAK)
    }
}

struct Printer<'m> {
    code: Code<'m>,
    module: &'m Module,
    entry: FunctionId,
    /// The constants that are declared at module scope.
    named_constants: FxHashMap<ValueId, Name>,
}

impl<'m> Syntax<'m> for Printer<'m> {
    type Error = Error;

    fn code(&mut self) -> &mut Code<'m> {
        &mut self.code
    }

    fn declarator(&mut self, value: ValueId, _: TypeId) -> Result<(), Error> {
        self.code.push("let ").name(value);
        Ok(())
    }

    fn variable_declarator(&mut self, value: ValueId, _: TypeId) -> Result<(), Error> {
        let is_let = never_changes(self.module, value);
        (self.code.push(if is_let { "let " } else { "var " })).name(value);
        Ok(())
    }

    fn constant(&mut self, value: ValueId) -> Printed {
        self.named_or_literal(value)
    }

    fn expression(&mut self, inst: InstId) -> Printed {
        self.operation(inst)
    }

    fn operator(&mut self, inst: InstId) -> Option<Operator> {
        expressions::operator(self.module, inst)
    }

    fn broadcasts(&mut self, _: InstId, operator: Operator) -> bool {
        operator.precedence != Precedence::Bitwise
    }

    fn place(&mut self, pointer: ValueId) -> Printed {
        if self.module.def(pointer).is_none() {
            self.code.push("*").name(pointer);
            return Ok(Precedence::Prefix);
        }
        self.operand(pointer, Precedence::Postfix)?;
        Ok(Precedence::Postfix)
    }

    fn list(&mut self, values: &[ValueId]) -> Result<(), Error> {
        self.arguments(values)
    }

    fn special_statement(&mut self, inst: InstId) -> Result<bool, Error> {
        let module = self.module;
        let starts_as_zero = |var| {
            let is_compound = module.content_ty(var).as_scalar().is_none();
            (module.operands(inst).first()).is_none_or(|&it| is_compound && module.is_zero(it))
        };
        match (module.op(inst), module.result(inst)) {
            (Op::Demote, _) => _ = self.code.line().push("discard"),
            (Op::Var, Some(var)) if starts_as_zero(var) => {
                self.code.line().push("var ").name(var).push(": ");
                self.ty(module.content_ty(var))?;
            }
            (Op::Atomic(_), Some(old)) if !module.is_used(old) => {
                self.code.line();
                self.expression(inst)?;
            }
            _ => return Ok(false),
        }
        self.code.push(";\n");
        Ok(true)
    }
}
