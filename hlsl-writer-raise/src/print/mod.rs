//! Spells a raised module. Statements, names and parentheses come from the shared text layer.

mod constants;
mod declarations;
mod expressions;
mod reserved;
mod signature;
mod types;

use orchil_core_ir::{InstFlags, InstId, Module, Op, TypeId, ValueId};

use orchil_core_transform::text::{Code, Conventions, Names, Precedence, Syntax};

use crate::dialect::{NON_UNIFORM_RESOURCE_INDEX, RAY_DESC};
use crate::{Error, Options, ShaderModel};

pub(crate) use reserved::is_reserved;
pub use signature::{SignatureElement, signature};

/// Boxed, so that the `Result` of each printing function stays small.
type SpellingError = Box<orchil_core_transform::Error>;

type Printed<T = ()> = Result<T, SpellingError>;

/// The HLSL for a module that [`raise`](crate::raise()) has been through with the same options.
pub fn print(module: &Module, options: &Options) -> Result<String, Error> {
    Ok(print_with_names(module, options)?.0)
}

pub(crate) fn print_with_names(
    module: &Module,
    options: &Options,
) -> Result<(String, Names), Error> {
    let has_interlock = |function| {
        let entry = module[function].entry_point.as_ref();
        entry.is_some_and(|entry| entry.modes.interlock.is_some())
    };
    let mut printer = Printer {
        code: Code::new::<Printer<'_>>(module),
        module,
        model: options.shader_model,
        root_signature: options.root_signature.as_ref(),
        signatures: signature::Signatures::of(module, options),
        is_rasterizer_ordered: module.entry_points().any(has_interlock),
    };
    printer.module_text().map_err(|error| *error)?;
    Ok(printer.code.finish())
}

struct Printer<'m> {
    code: Code<'m>,
    module: &'m Module,
    model: ShaderModel,
    root_signature: Option<&'m crate::RootSignature>,
    signatures: signature::Signatures<'m>,
    /// Whether UAVs are rasterizer-ordered views.
    is_rasterizer_ordered: bool,
}

/// Whether an instruction is printed as a list in braces, which only a declaration may hold.
#[inline]
fn is_braced(module: &Module, inst: InstId) -> bool {
    match module.op(inst) {
        Op::Construct => !module.result_ty(inst).is_predeclared(),
        op => matches!(op, Op::Dialect(own) if *own == RAY_DESC.op),
    }
}

/// Whether a value must be declared `precise`. That reaches back to all that it is computed from.
#[inline]
fn is_precise(module: &Module, inst: InstId) -> bool {
    module.flags(inst).contains(InstFlags::PRECISE) && is_float_arithmetic(module, inst)
}

fn is_float_arithmetic(module: &Module, inst: InstId) -> bool {
    let is_float = |value| {
        module
            .types
            .scalar(module.ty(value))
            .is_some_and(|s| s.is_float())
    };
    module.op(inst).effects().is_empty() && module.result(inst).is_some_and(is_float)
}

impl Conventions for Printer<'_> {
    fn is_reserved(identifier: &str) -> bool {
        reserved::is_reserved(identifier)
    }

    #[inline]
    fn stands_alone(module: &Module, inst: InstId) -> bool {
        match is_braced(module, inst) || module.flags(inst).contains(InstFlags::PRECISE) {
            true => needs_declaration(module, inst),
            false => module.parent(inst) == Some(module.root()),
        }
    }

    /// `NonUniformResourceIndex` has no effect once its result is stored in a variable.
    fn is_spelt_at_use(op: Op) -> bool {
        matches!(op, Op::Dialect(own) if *own == NON_UNIFORM_RESOURCE_INDEX.op)
    }
}

#[inline(never)]
fn needs_declaration(module: &Module, inst: InstId) -> bool {
    let user = || {
        module
            .single_use(module.result(inst)?)
            .map(|used| used.inst)
    };
    if is_braced(module, inst) {
        let declares =
            |user| matches!(module.op(user), Op::Var | Op::Let) || is_braced(module, user);
        return !user().is_some_and(declares);
    }
    if is_precise(module, inst) {
        return !user().is_some_and(|user| is_precise(module, user));
    }
    module.parent(inst) == Some(module.root())
}

impl<'m> Syntax<'m> for Printer<'m> {
    type Error = SpellingError;

    // DXC truncates a literal with one `l` to 32 bits.
    const LONG_SUFFIX: &'static str = "ll";

    #[inline]
    fn code(&mut self) -> &mut Code<'m> {
        &mut self.code
    }

    fn declarator(&mut self, value: ValueId, ty: TypeId) -> Printed {
        if self
            .module
            .def(value)
            .is_some_and(|inst| is_precise(self.module, inst))
        {
            self.code.push("precise ");
        }
        self.element_type(ty)?;
        self.code.push(" ").name(value);
        self.array_suffix(ty)
    }

    fn constant(&mut self, value: ValueId) -> Printed<Precedence> {
        self.literal(value)
    }

    fn initializer(&mut self, value: ValueId) -> Printed {
        self.initial_value(value)
    }

    #[inline]
    fn expression(&mut self, inst: InstId) -> Printed<Precedence> {
        self.spell(inst)
    }

    #[inline]
    fn special_statement(&mut self, inst: InstId) -> Printed<bool> {
        let is_discard = self.module.op(inst) == Op::Demote;
        if is_discard {
            self.code.line().push("discard;\n");
        }
        Ok(is_discard)
    }

    fn construct_attributes(&mut self, construct: InstId) {
        let flags = self.module.flags(construct);
        if !flags.contains(InstFlags::DONT_FLATTEN) {
            return;
        }
        // A hint that the compiler cannot obey is an error. That rules out `[unroll]` and
        // `[flatten]`, and for FXC, which must flatten around derivatives, `[branch]` as well.
        if self.module.op(construct) == Op::Loop {
            self.code.push("[loop] ");
        } else if self.model >= ShaderModel::V6_0 {
            self.code.push("[branch] ");
        }
    }
}
