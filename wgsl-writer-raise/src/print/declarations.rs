//! What stands at module scope, apart from functions.

use orchil_core_ir::{AddressSpace, Attributes, InstId, Op, TypeId, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::text::Syntax;
use rustc_hash::FxHashSet;

use super::Printer;
use crate::cells::Cell;
use crate::layout::{Rooms, round_up, without_tail};
use crate::{dialect, features};

impl Printer<'_> {
    pub(super) fn directives(&mut self) {
        for extension in features::extensions(self.module, self.entry) {
            (self.code.push("enable ").push(extension.directive)).push(";\n");
        }
        let entry = self.module[self.entry].entry_point.iter();
        for mode in entry.flat_map(|entry| &entry.modes.dialect) {
            let rule = dialect::spelling(mode.attribute.name);
            self.code.push("diagnostic(off, ").push(rule).push(");\n");
        }
    }

    pub(super) fn module_scope(&mut self) -> Result<(), Error> {
        let module = self.module;
        let atomics = Cell::atomic(module);
        let mut rooms = Rooms::default();
        for index in 0..self.code.names.structs().len() {
            self.structure(self.code.names.structs()[index], &atomics, &mut rooms)?;
        }
        self.constant_declarations()?;

        let results = |inst| Some((inst, module.result(inst)?));
        let declarations = || module.insts(module.root()).filter_map(results);
        self.code.paragraph();
        for (inst, value) in declarations() {
            if module.op(inst) != Op::Var && !self.code.is_inline(inst) {
                self.override_declaration(inst, value)?;
            }
        }
        let mut variables: Vec<_> = module.module_vars().collect();
        let place = |&var: &ValueId| module.attributes(var).binding;
        variables.sort_by_key(|var| (place(var).is_none(), place(var)));
        for group in variables.chunk_by(|a, b| place(a).is_none() == place(b).is_none()) {
            self.code.paragraph();
            for &var in group {
                self.variable(var, atomics.contains(&Cell::Variable(var)))?;
            }
        }
        Ok(())
    }

    fn structure(
        &mut self,
        ty: TypeId,
        atomics: &FxHashSet<Cell>,
        rooms: &mut Rooms,
    ) -> Result<(), Error> {
        let (types, function) = (&self.module.types, &self.module[self.entry]);
        let outputs = (function.entry_point.as_ref()).filter(|_| function.return_type == ty);
        let outputs = outputs.map_or(Attributes::NONE, |entry| &entry.output);
        let members = types.members(ty);
        let printed = without_tail(members);
        self.code.paragraph().push("struct ").struct_name(ty).open();
        for (index, member) in printed.iter().enumerate() {
            self.code.line();
            self.io_attributes(outputs.member(index));
            if let (Some(offset), Some(next)) = (member.offset, members.get(index + 1)) {
                let end = u64::from(offset) + rooms.of(types, member.ty).size;
                let natural = round_up(end, rooms.of(types, next.ty).align);
                let next_offset = next.offset.map_or(natural, u64::from);
                if index + 1 == printed.len() {
                    self.size_attribute(rooms.of(types, ty).size - u64::from(offset));
                } else if next_offset != natural {
                    self.size_attribute(next_offset - u64::from(offset));
                }
            }
            self.code.member_name(ty, index).push(": ");
            let cell = Cell::Member {
                structure: ty,
                index: index as u32,
            };
            self.declared_type(member.ty, atomics.contains(&cell))?;
            self.code.push(",\n");
        }
        if members.is_empty() {
            self.code.line().push("unused: u32,\n");
        }
        self.code.close().push("\n");
        Ok(())
    }

    fn size_attribute(&mut self, size: u64) {
        self.code.push("@size(").integer(size).push(") ");
    }

    /// A specialization constant, or a step from those to an extent.
    fn override_declaration(&mut self, inst: InstId, value: ValueId) -> Result<(), Error> {
        let module = self.module;
        if let Some(id) = module.attributes(value).spec_id {
            self.code.push("@id(").integer(id).push(") ");
        }
        self.code.push("override ").name(value).push(": ");
        self.ty(module.ty(value))?;
        self.code.push(" = ");
        match module.op(inst) {
            Op::Override => self.value(module.operand(inst, 0))?,
            _ => _ = self.computation(inst)?,
        }
        self.code.push(";\n");
        Ok(())
    }

    fn variable(&mut self, var: ValueId, is_atomic: bool) -> Result<(), Error> {
        let module = self.module;
        let (Some(pointer), Some(inst)) = (module.pointer(var), module.def(var)) else {
            return Ok(());
        };
        let place = module.attributes(var).binding;
        if let Some(place) = place {
            self.code.push("@group(").integer(place.set);
            (self.code.push(") @binding(").integer(place.binding)).push(") ");
        }
        self.code.push(match pointer.space {
            AddressSpace::Handle => "var ",
            AddressSpace::Private => "var<private> ",
            AddressSpace::Workgroup => "var<workgroup> ",
            AddressSpace::Storage if pointer.access.can_write() => "var<storage, read_write> ",
            AddressSpace::Storage => "var<storage, read> ",
            AddressSpace::PushConstant if place.is_none() => "var<immediate> ",
            _ => "var<uniform> ",
        });
        self.code.name(var).push(": ");
        self.declared_type(pointer.pointee, is_atomic)?;
        if let Some(&initial) = module
            .operands(inst)
            .iter()
            .find(|&&it| !module.is_zero(it))
        {
            self.code.push(" = ");
            self.value(initial)?;
        }
        self.code.push(";\n");
        Ok(())
    }
}
