//! Specialization constants. A function constant has no default, so each is a plain constant that
//! takes the function constant's value if the host has set one.

use orchil_core_ir::{InstId, Op, TypeId};
use orchil_core_transform::Error;
use orchil_core_transform::text::Syntax;
use rustc_hash::FxHashMap;

use super::Printer;

/// The function constant that the specialization constants of one id read.
struct FunctionConstant {
    ty: TypeId,
    /// Its identifier, once it is declared.
    name: Option<String>,
}

impl Printer<'_> {
    pub(super) fn function_constants(&mut self) -> Result<(), Error> {
        let module = self.module;
        let overrides = || {
            let root = module.insts(module.root());
            root.filter(|&inst| module.op(inst) == Op::Override)
        };
        let id = |inst| (module.result(inst)).and_then(|it| module.attributes(it).spec_id);
        let mut by_id = FxHashMap::default();
        for inst in overrides() {
            let ty = module.result_ty(inst);
            let shared = (by_id.entry(id(inst))).or_insert(FunctionConstant { ty, name: None });
            // Where a boolean and a number share an id, the function constant is the number.
            if shared.ty == TypeId::BOOL {
                shared.ty = ty;
            }
        }
        self.code.push(if by_id.is_empty() { "" } else { "\n" });
        for inst in overrides() {
            if let Some(shared) = by_id.get_mut(&id(inst)) {
                self.specialization_constant(inst, id(inst).unwrap_or(0), shared)?;
            }
        }
        Ok(())
    }

    fn specialization_constant(
        &mut self,
        inst: InstId,
        id: u32,
        shared: &mut FunctionConstant,
    ) -> Result<(), Error> {
        let Some(value) = self.module.result(inst) else {
            return Ok(());
        };
        if shared.name.is_none() {
            let hint = format!("{}_value", self.code.names.value(value));
            let name = self.code.names.claim_global(&hint);
            self.code.push("constant ");
            self.ty(shared.ty)?;
            self.code
                .push(" ")
                .push(&name)
                .push(" [[function_constant(");
            self.code.integer(id).push(")]];\n");
            shared.name = Some(name.into());
        }
        let (ty, given) = (self.module.ty(value), shared.name.as_deref().unwrap_or(""));
        self.code.push("constant ");
        self.declarator(value, ty)?;
        self.code.push(" = is_function_constant_defined(");
        self.code.push(given).push(") ? ");
        if ty == shared.ty {
            self.code.push(given);
        } else if ty == TypeId::BOOL {
            self.code.push("as_type<uint>(").push(given).push(") != 0u");
        } else {
            self.code.push("as_type<");
            self.ty(ty)?;
            self.code.push(">(").push(given).push(")");
        }
        self.code.push(" : ");
        self.value(self.module.operand(inst, 0))?;
        self.code.push(";\n");
        Ok(())
    }
}
