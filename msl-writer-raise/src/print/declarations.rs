//! Program-scope constants and the heads of plain functions.

use orchil_core_ir::AddressSpace;
use orchil_core_transform::Error;
use orchil_core_transform::text::Syntax;

use super::Printer;
use crate::dialect::CONSTANT;

impl Printer<'_> {
    pub(super) fn tables(&mut self) -> Result<(), Error> {
        let module = self.module;
        let mut separator = "\n";
        for inst in module.insts(module.root()) {
            let Some(value) = module.result(inst) else {
                continue;
            };
            let is_table = module.attributes(value).dialect_value(&CONSTANT).is_some();
            if is_table {
                let initial = module.operand(inst, 0);
                self.code
                    .push(std::mem::take(&mut separator))
                    .push("constant ");
                self.declarator(value, module.ty(initial))?;
                self.code.push(" = ");
                self.value(initial)?;
                self.code.push(";\n");
            }
        }
        Ok(())
    }

    /// A module's variable has one name in all the functions that it is passed down to.
    pub(super) fn share_names(&mut self) {
        let module = self.module;
        let is_passed_down = |param| {
            module
                .pointer(param)
                .is_some_and(|it| it.space != AddressSpace::Function)
        };
        for index in (0..self.code.functions().len()).rev() {
            let function = self.code.functions()[index];
            let calls = module.calls(function);
            let arguments = calls.first().map_or(&[][..], |&call| module.operands(call));
            for (&param, &argument) in module.params(function).iter().zip(arguments) {
                if is_passed_down(param) {
                    self.code.names.share(param, argument);
                }
            }
        }
    }

    /// Helpers are `static`, so that several outputs can be linked into one library.
    pub(super) fn function_head(&mut self) -> Result<(), Error> {
        let module = self.module;
        self.code.push("static ");
        self.ty(module[self.function].return_type)?;
        self.code.push(" ").function_name(self.function).push("(");
        for (index, &param) in module.params(self.function).iter().enumerate() {
            self.code.push(if index == 0 { "" } else { ", " });
            self.declarator(param, module.ty(param))?;
        }
        self.code.push(")");
        Ok(())
    }
}
