//! Spells a raised module in MSL. A pointer is printed as the place that it points at.

mod constants;
mod declarations;
mod dialect_ops;
mod entry_point;
mod expressions;
mod function_constants;
mod functions;
mod io_attributes;
mod members;
mod preamble;
mod reserved_words;
mod types;

use orchil_core_ir::{FunctionId, InstId, Module, Op, TypeId, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::text::{Code, Conventions, Names, Operator, Precedence, Syntax};

pub(crate) use reserved_words::is_reserved;

/// How tightly an expression that has been printed binds.
type Printed = Result<Precedence, Error>;

/// Prints a module that [`raise`](crate::raise()) has been through.
pub fn print(module: &Module) -> Result<String, Error> {
    Ok(print_with_names(module)?.0)
}

pub(crate) fn print_with_names(module: &Module) -> Result<(String, Names), Error> {
    let entry = module.entry_points().next();
    let entry =
        entry.ok_or_else(|| Error::unsupported("a module without an entry point", "add one"))?;
    let mut printer = Printer {
        code: Code::new::<Printer<'_>>(module),
        module,
        entry,
        function: entry,
    };
    printer.preamble();
    printer.share_names();
    printer.structs()?;
    printer.function_constants()?;
    printer.tables()?;
    for index in 0..printer.code.functions().len() {
        printer.function = printer.code.functions()[index];
        printer.code.push("\n").enter_function();
        match printer.function == entry {
            true => printer.entry_point()?,
            false => printer.function_head()?,
        }
        printer.body(printer.function)?;
    }
    Ok(printer.code.finish())
}

struct Printer<'m> {
    code: Code<'m>,
    module: &'m Module,
    entry: FunctionId,
    /// The function that is being printed.
    function: FunctionId,
}

impl Conventions for Printer<'_> {
    fn is_reserved(identifier: &str) -> bool {
        is_reserved(identifier)
    }
}

impl<'m> Syntax<'m> for Printer<'m> {
    type Error = Error;

    fn code(&mut self) -> &mut Code<'m> {
        &mut self.code
    }

    fn declarator(&mut self, value: ValueId, ty: TypeId) -> Result<(), Error> {
        self.ty(ty)?;
        self.code.push(" ").name(value);
        Ok(())
    }

    fn constant(&mut self, value: ValueId) -> Result<Precedence, Error> {
        self.literal(value)
    }

    fn expression(&mut self, inst: InstId) -> Result<Precedence, Error> {
        self.operation(inst)
    }

    fn operator(&mut self, inst: InstId) -> Option<Operator> {
        expressions::plain_operator(self.module, inst)
    }

    fn prologue(&mut self, function: FunctionId) -> Result<(), Error> {
        match function == self.entry {
            true => self.entry_locals(),
            false => Ok(()),
        }
    }

    fn special_statement(&mut self, inst: InstId) -> Result<bool, Error> {
        let module = self.module;
        let return_type = module[self.function].return_type;
        match (module.op(inst), module.result(inst)) {
            // C++ wants a value on every path.
            (Op::Unreachable, _) if return_type != TypeId::VOID => {
                self.code.line().push("return {};\n");
            }
            (Op::Dialect(_), Some(result)) if !module.is_used(result) => {
                self.code.line();
                self.operation(inst)?;
                self.code.push(";\n");
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
