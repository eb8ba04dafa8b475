//! Function definitions and calls.

use orchil_core_ir::{FunctionId, InstId, TypeId};
use spirv::{FunctionControl, Op as Spv};

use super::{Printer, Words};

const MAX_PARAMETERS: usize = 255;

impl Printer<'_> {
    pub(super) fn functions(&mut self) {
        let module = self.module;
        for function in module.functions() {
            self.function_ids[function] = self.new_id();
        }
        for function in module.functions() {
            self.function(function);
        }
    }

    fn function(&mut self, function: FunctionId) {
        let module = self.module;
        let (id, params) = (self.function_ids[function], module.params(function));
        self.subject = Some(function.into());
        if module.shows_source_locations() {
            self.locate_function(function);
        }
        self.name(id, &module[function].name);
        self.limit(
            "the number of a function's parameters",
            params.len(),
            MAX_PARAMETERS,
        );

        let mut signature = Words::new();
        let param_types = params.iter().map(|&param| module.ty(param));
        for ty in [module[function].return_type]
            .into_iter()
            .chain(param_types)
        {
            self.require_arithmetic(ty);
            signature.push(self.type_id(ty));
        }
        let ty = self.shape_id(Spv::TypeFunction, &signature);
        let control = FunctionControl::NONE.bits();
        self.functions
            .push(Spv::Function, &[signature[0], id, control, ty]);
        for (&param, &ty) in params.iter().zip(&signature[1..]) {
            let param = self.bind(param);
            self.functions.push(Spv::FunctionParameter, &[ty, param]);
        }

        self.flow.label = self.new_id();
        self.functions.push(Spv::Label, &[self.flow.label]);
        self.block(module[function].body());
        self.functions.append(&mut self.locals);
        self.functions.append(&mut self.code);
        self.functions.push(Spv::FunctionEnd, &[]);
    }

    pub(super) fn call(&mut self, inst: InstId, callee: FunctionId) {
        let mut operands = self.operand_ids(inst);
        operands.insert(0, self.function_ids[callee]);
        if self.module.result(inst).is_some() {
            return self.emit(inst, Spv::FunctionCall, &operands);
        }
        let void = self.type_id(TypeId::VOID);
        self.temporary(Spv::FunctionCall, void, &operands);
    }
}
