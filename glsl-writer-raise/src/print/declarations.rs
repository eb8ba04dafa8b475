//! The layout of the file: its head, structs, variables and functions.

use orchil_core_ir::{AddressSpace, FunctionId, InstId, Op, TypeId, ValueId};
use orchil_core_transform::is_constant_table;
use orchil_core_transform::text::Syntax;
use smallvec::SmallVec;

use super::{Printed, Printer};
use crate::Report;
use crate::dialect::features::{CLIP_CULL_DISTANCE, WEBGL_CLIP_CULL_DISTANCE};
use crate::dialect::{PLAIN_UNIFORM, is_marked};
use crate::version::Version;

impl Printer<'_> {
    pub(super) fn module_text(&mut self, report: &Report) -> Printed {
        self.bind_interface_names();
        self.head(&report.extensions);
        self.code.paragraph();
        self.modes();
        self.structs()?;
        self.resources()?;
        for space in [AddressSpace::Input, AddressSpace::Output] {
            self.code.paragraph();
            self.interface(space)?;
        }
        self.code.paragraph();
        for inst in self.module.insts(self.module.root()) {
            self.own_global(inst)?;
        }
        for index in 0..self.code.functions().len() {
            self.function_definition(self.code.functions()[index])?;
        }
        Ok(())
    }

    fn head(&mut self, extensions: &[&str]) {
        let profile = if self.version.is_es() {
            " es\n"
        } else {
            " core\n"
        };
        let code = self.code.push("#version ");
        code.index(self.version.number()).push(profile);
        for &extension in extensions {
            if extension == CLIP_CULL_DISTANCE && self.version == Version::ES_300 {
                let code = self.code.push("#ifdef ");
                code.push(WEBGL_CLIP_CULL_DISTANCE).push("\n");
                self.extension(WEBGL_CLIP_CULL_DISTANCE);
                self.code.push("#else\n");
                self.extension(extension);
                self.code.push("#endif\n");
            } else {
                self.extension(extension);
            }
        }
        if self.version.is_es() {
            let code = self.code.paragraph();
            code.push("precision highp float;\nprecision highp int;\n");
        }
    }

    fn extension(&mut self, name: &str) {
        self.code
            .push("#extension ")
            .push(name)
            .push(" : require\n");
    }

    fn structs(&mut self) -> Printed {
        let module = self.module;
        let is_buffer = |&var: &ValueId| module.space(var).is_some_and(AddressSpace::is_buffer);
        let block_of = |var| module.types.innermost(module.content_ty(var));
        let mut blocks: SmallVec<[TypeId; 8]> = module
            .module_vars()
            .filter(is_buffer)
            .map(block_of)
            .collect();
        blocks.sort_unstable();
        for index in 0..self.code.names.structs().len() {
            let ty = self.code.names.structs()[index];
            if blocks.binary_search(&ty).is_ok() {
                continue;
            }
            self.code.paragraph().push("struct ").struct_name(ty).open();
            for member in 0..module.types.members(ty).len() {
                self.code.line();
                self.member(ty, member)?;
            }
            if module.types.members(ty).is_empty() {
                self.code.line().push("int empty;\n");
            }
            self.code.close().push(";\n");
        }
        Ok(())
    }

    pub(super) fn member(&mut self, structure: TypeId, index: usize) -> Printed {
        let ty = self.module.types.members(structure)[index].ty;
        self.element_type(ty)?;
        self.code.push(" ").member_name(structure, index);
        self.array_suffix(ty)?;
        self.code.push(";\n");
        Ok(())
    }

    /// Declares what belongs to the shader alone.
    fn own_global(&mut self, inst: InstId) -> Printed {
        let module = self.module;
        let Some(value) = module.result(inst) else {
            return Ok(());
        };
        self.code.push(match module.space(value) {
            None => "const ",
            Some(AddressSpace::Private) if is_marked(module.attributes(value), &PLAIN_UNIFORM) => {
                "uniform "
            }
            Some(AddressSpace::Private) if is_constant_table(module, value) => "const ",
            Some(AddressSpace::Private) => "",
            Some(AddressSpace::Workgroup) => "shared ",
            Some(_) => return Ok(()),
        });
        self.declarator(value, module.content_ty(value))?;
        match (module.op(inst), module.operands(inst)) {
            (Op::Var, []) => {}
            (Op::Var | Op::Let, &[initial]) => {
                self.code.push(" = ");
                self.value(initial)?;
            }
            _ => {
                self.code.push(" = ");
                self.computation(inst)?;
            }
        }
        self.code.push(";\n");
        Ok(())
    }

    fn function_definition(&mut self, function: FunctionId) -> Printed {
        let module = self.module;
        self.code.paragraph().enter_function();
        self.ty(module[function].return_type)?;
        self.code.push(" ").function_name(function).push("(");
        for (index, &param) in module.params(function).iter().enumerate() {
            self.code.push(if index == 0 { "" } else { ", " });
            self.code
                .push(module.pointer(param).map_or("", |_| "inout "));
            self.declarator(param, module.content_ty(param))?;
        }
        self.code.push(")");
        self.body(function)
    }
}
