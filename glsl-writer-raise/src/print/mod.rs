//! Spells a raised module. Statements, names and parentheses come from the shared text layer.

mod constants;
mod declarations;
mod expressions;
mod images;
mod interface;
mod reserved;
mod resources;
mod statements;
mod transform_feedback;
mod types;

use orchil_core_ir::{EntryPoint, InstFlags, InstId, Module, Op, Scalar, TypeId, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::text::{
    Code, Grammar, Language, LineDirectives, Names, Operator, Precedence, Syntax,
};

use crate::raise::only_entry_point;
use crate::{LanguageOptions, Options, Report, Version};

/// Boxed, so that the result of each small step fits a register.
type Printed<T = ()> = Result<T, Box<Error>>;

/// The GLSL for a module that [`raise`](crate::raise()) has been through with the same options.
pub fn print(module: &Module, options: &Options, report: &Report) -> Result<String, Error> {
    Ok(print_with_names(module, options, report)?.0)
}

pub(crate) fn print_with_names(
    module: &Module,
    options: &Options,
    report: &Report,
) -> Result<(String, Names), Error> {
    let mut printer = Printer {
        code: Code::for_language(module, options.language.version),
        module,
        entry: only_entry_point(module)?.1,
        options: &options.language,
        version: options.language.version,
    };
    printer.module_text(report).map_err(|error| *error)?;
    Ok(printer.code.finish())
}

struct Printer<'m> {
    code: Code<'m>,
    module: &'m Module,
    entry: &'m EntryPoint,
    options: &'m LanguageOptions,
    version: Version,
}

/// Whether a value must be declared `precise`. That reaches back to all that it is computed from.
fn is_precise(module: &Module, inst: InstId) -> bool {
    module.flags(inst).contains(InstFlags::PRECISE)
        && module.op(inst).effects().is_empty()
        && (module.types.scalar(module.result_ty(inst))).is_some_and(Scalar::is_float)
}

impl Language for Version {
    fn grammar(&self) -> Grammar {
        let mut grammar = Grammar::C;
        // Browsers count each `else if` as nesting.
        grammar.long_else_if_chains = !self.is_es();
        grammar.line_directives = LineDirectives::Numbered;
        grammar
    }

    fn is_reserved(&self, identifier: &str) -> bool {
        reserved::is_reserved(identifier)
    }

    #[inline]
    fn stands_alone(&self, module: &Module, inst: InstId) -> bool {
        if is_precise(module, inst) {
            let user = module.result(inst).and_then(|it| module.single_use(it));
            return !user.is_some_and(|user| is_precise(module, user.inst));
        }
        images::asks_residency(module.op(inst)) || module.parent(inst) == Some(module.root())
    }
}

impl<'m> Syntax<'m> for Printer<'m> {
    type Error = Box<Error>;

    #[inline]
    fn code(&mut self) -> &mut Code<'m> {
        &mut self.code
    }

    fn declarator(&mut self, value: ValueId, ty: TypeId) -> Printed {
        if let Some(inst) = self.module.def(value) {
            if is_precise(self.module, inst) {
                self.code.push("precise ");
            }
            self.precision(self.module.flags(inst).contains(InstFlags::RELAXED), ty);
        }
        self.element_type(ty)?;
        self.code.push(" ").name(value);
        self.array_suffix(ty)
    }

    fn constant(&mut self, value: ValueId) -> Printed<Precedence> {
        self.literal(value)
    }

    #[inline]
    fn expression(&mut self, inst: InstId) -> Printed<Precedence> {
        self.spell(inst)
    }

    /// GLSL's comparisons and `!` take only scalars.
    #[inline]
    fn operator(&mut self, inst: InstId) -> Option<Operator> {
        let lanes = self.module.result_ty(inst).lanes();
        match self.module.op(inst) {
            _ if lanes.is_some_and(|it| it.scalar == Scalar::Bool && it.width > 1) => None,
            Op::MatMul => Some(Operator {
                symbol: "*",
                precedence: Precedence::Product,
            }),
            _ => Operator::of(self.module, inst),
        }
    }

    #[inline]
    fn special_statement(&mut self, inst: InstId) -> Printed<bool> {
        self.own_statement(inst)
    }
}
