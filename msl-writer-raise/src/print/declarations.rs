//! Structs, program-scope constants and the heads of plain functions.

use orchil_core_ir::{AddressSpace, Attributes, Builtin, Extent, TypeId};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::Direction;
use orchil_core_transform::text::Syntax;

use super::Printer;
use crate::dialect::CONSTANT;

impl<'m> Printer<'m> {
    pub(super) fn structs(&mut self) -> Result<(), Error> {
        for position in 0..self.code.names.structs().len() {
            let ty = self.code.names.structs()[position];
            let role = self.role_of(ty);
            self.code.push("\nstruct ").struct_name(ty).open();
            for index in 0..self.module.types.members(ty).len() {
                self.member(ty, index, role)?;
            }
            self.code.close().push(";\n");
        }
        Ok(())
    }

    /// The attributes of a struct that the entry point takes or returns.
    fn role_of(&self, ty: TypeId) -> Option<(Direction, &'m Attributes)> {
        let (module, entry) = (self.module, &self.module[self.entry]);
        if entry.return_type == ty {
            return Some((Direction::Output, &entry.entry_point.as_ref()?.output));
        }
        let param = module
            .params(self.entry)
            .iter()
            .find(|&&it| module.ty(it) == ty)?;
        Some((Direction::Input, module.attributes(*param)))
    }

    fn member(
        &mut self,
        ty: TypeId,
        index: usize,
        role: Option<(Direction, &Attributes)>,
    ) -> Result<(), Error> {
        let member = self.module.types.members(ty)[index].ty;
        let io = role.map(|(direction, attributes)| (direction, attributes.member(index)));
        let is_clip = io.is_some_and(|(_, io)| io.builtin == Some(Builtin::ClipDistance));
        let array = self.module.types.as_array(member);
        let c_array = array.filter(|array| is_clip || array.length == Extent::Open);

        self.code.line();
        self.ty(c_array.map_or(member, |array| array.element))?;
        self.code.push(" ").member_name(ty, index);
        if let Some((direction, attributes)) = io {
            self.io_attributes(attributes, direction, member);
        }
        if let Some(array) = c_array {
            self.code.push(if is_clip { " [" } else { "[" });
            self.code
                .integer(array.length.fixed().unwrap_or(1))
                .push("]");
        }
        self.code.push(";\n");
        Ok(())
    }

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
