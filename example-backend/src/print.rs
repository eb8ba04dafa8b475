//! Spells a raised module. Names, statements, loops and parentheses come from the shared printer.

use orchil_core_ir::{
    AddressSpace, Constant, FunctionId, InstId, Module, Op, Scalar, Type, TypeId, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::text::{Code, Conventions, Names, Precedence, Syntax};

use crate::dialect::SATURATE;
use crate::lacks;

const KEYWORDS: &[&str] = &[
    "break", "case", "continue", "default", "do", "else", "false", "for", "if", "return", "struct",
    "switch", "true", "void", "while",
];

const SCALARS: &[(Scalar, &str)] = &[
    (Scalar::Bool, "bool"),
    (Scalar::I32, "int"),
    (Scalar::U32, "uint"),
    (Scalar::F32, "float"),
];

static FUNCTIONS: &[(Op, &str)] = &[
    (Op::Abs, "abs"),
    (Op::Clamp, "clamp"),
    (Op::Dot, "dot"),
    (Op::Max, "max"),
    (Op::Min, "min"),
    (Op::Sqrt, "sqrt"),
    (Op::Dialect(&SATURATE), "saturate"),
];

impl Conventions for Printer<'_> {
    fn is_reserved(name: &str) -> bool {
        let stem = name.trim_end_matches(['2', '3', '4']);
        KEYWORDS.contains(&name)
            || SCALARS.iter().any(|&(_, scalar)| scalar == stem)
            || FUNCTIONS.iter().any(|&(_, function)| function == name)
    }
}

/// Prints a module that [`raise`](crate::raise()) has been through.
pub fn print(module: &Module) -> Result<String, Error> {
    Ok(print_with_names(module)?.0)
}

/// Also gives the identifiers that it has chosen, which reflection reports.
pub(crate) fn print_with_names(module: &Module) -> Result<(String, Names), Error> {
    let mut printer = Printer(Code::new::<Printer<'_>>(module));
    for ty in printer.0.names.structs().to_vec() {
        printer.structure(ty)?;
    }
    for var in module.module_vars() {
        printer.global(var)?;
    }
    for function in printer.0.functions().to_vec() {
        printer.function(function)?;
    }
    Ok(printer.0.finish())
}

struct Printer<'m>(Code<'m>);

impl Printer<'_> {
    fn structure(&mut self, ty: TypeId) -> Result<(), Error> {
        self.0.push("struct ").struct_name(ty).push(" {\n");
        for (index, member) in self.0.module.types.members(ty).iter().enumerate() {
            self.0.push("    ");
            self.type_name(member.ty)?;
            self.0.push(" ").member_name(ty, index).push(";\n");
        }
        self.0.push("}\n");
        Ok(())
    }

    /// Lowering leaves the outputs of a SPIR-V shader in private variables.
    fn global(&mut self, var: ValueId) -> Result<(), Error> {
        let module = self.0.module;
        let private = module
            .pointer(var)
            .filter(|p| p.space == AddressSpace::Private);
        self.declarator(var, private.ok_or_else(|| lacks("a resource"))?.pointee)?;
        if let Some(&[initial]) = module.def(var).map(|inst| module.operands(inst)) {
            self.0.push(" = ");
            self.value(initial)?;
        }
        self.0.push(";\n");
        Ok(())
    }

    fn function(&mut self, function: FunctionId) -> Result<(), Error> {
        let module = self.0.module;
        self.0.enter_function();
        self.type_name(module[function].return_type)?;
        self.0.push(" ").function_name(function).push("(");
        for (index, &param) in module.params(function).iter().enumerate() {
            self.0.push(if index == 0 { "" } else { ", " });
            self.declarator(param, module.ty(param))?;
        }
        self.0.push(")");
        self.body(function)
    }

    fn type_name(&mut self, ty: TypeId) -> Result<(), Error> {
        let types = &self.0.module.types;
        let scalar = SCALARS
            .iter()
            .find(|(one, _)| Some(*one) == types.scalar(ty));
        match (types[ty], scalar) {
            (Type::Void, _) => self.0.push("void"),
            (Type::Scalar(_), Some((_, name))) => self.0.push(name),
            (Type::Vector(vector), Some((_, name))) => self.0.push(name).integer(vector.width),
            (Type::Struct(_), _) => self.0.struct_name(ty),
            (Type::Array(array), _) if let Some(length) = array.length.fixed() => {
                self.type_name(array.element)?;
                self.0.push("[").integer(length).push("]")
            }
            _ => return Err(lacks(format!("the type `{}`", self.0.module.type_text(ty)))),
        };
        Ok(())
    }

    /// Prints `type(parts)`, which builds a composite or converts a number.
    fn constructor(&mut self, ty: TypeId, parts: &[ValueId]) -> Result<Precedence, Error> {
        self.type_name(ty)?;
        self.call("", parts)
    }
}

impl<'m> Syntax<'m> for Printer<'m> {
    type Error = Error;

    fn code(&mut self) -> &mut Code<'m> {
        &mut self.0
    }

    fn declarator(&mut self, value: ValueId, ty: TypeId) -> Result<(), Error> {
        self.type_name(ty)?;
        self.0.push(" ").name(value);
        Ok(())
    }

    fn constant(&mut self, value: ValueId) -> Result<Precedence, Error> {
        let module = self.0.module;
        let ty = module.ty(value);
        let bits = match module.constant(value) {
            Some(Constant::Scalar(bits)) => bits as u32,
            Some(Constant::Composite(parts)) => return self.constructor(ty, parts),
            _ => return self.constructor(ty, &[]),
        };
        match ty {
            TypeId::BOOL => self.0.push(if bits == 0 { "false" } else { "true" }),
            TypeId::I32 => self.0.integer(bits.cast_signed()),
            TypeId::U32 => self.0.integer(bits).push("u"),
            TypeId::F32 if f32::from_bits(bits).is_finite() => self.0.float(f32::from_bits(bits)),
            _ => return Err(lacks("an infinite, 8-, 16- or 64-bit constant")),
        };
        // It may start with a minus sign.
        Ok(Precedence::Prefix)
    }

    fn expression(&mut self, inst: InstId) -> Result<Precedence, Error> {
        let module = self.0.module;
        let (op, operands) = (module.op(inst), module.operands(inst));
        if let Some((_, name)) = FUNCTIONS.iter().find(|(known, _)| *known == op) {
            return self.call(name, operands);
        }
        match (op, module.result(inst)) {
            (Op::Construct | Op::Convert, Some(result)) => {
                self.constructor(module.ty(result), operands)
            }
            _ => self.common_expression(inst),
        }
    }
}
