//! Structs, and the attributes of their members.

use orchil_core_ir::{Attributes, Builtin, Extent, Op, Opcode, SideTable, Type, TypeId, Types};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::Direction;

use super::Printer;
use crate::dialect::{
    ARGUMENT, ARGUMENT_ID, DEVICE_POINTER, HAS_ARGUMENTS, MESH, RASTER_ORDER_GROUP,
};

/// What a struct is for, with the attributes of its members.
#[derive(Clone, Copy)]
enum Role<'m> {
    Io(Direction, &'m Attributes),
    Arguments(&'m Attributes),
    /// It only names the vertex and the primitive of a mesh, and is not declared.
    MeshParts,
}

impl<'m> Printer<'m> {
    pub(super) fn structs(&mut self) -> Result<(), Error> {
        let (roles, is_addressed) = (self.roles(), self.addressed_types());
        for position in 0..self.code.names.structs().len() {
            let ty = self.code.names.structs()[position];
            let role = roles.iter().find(|row| row.0 == ty).map(|row| row.1);
            if let Some(Role::MeshParts) = role {
                continue;
            }
            // Addresses of different types may lead to the same bytes, which C++ otherwise rules out.
            let qualifier = if is_addressed[ty] {
                "__attribute__((__may_alias__)) "
            } else {
                ""
            };
            self.code
                .push("\nstruct ")
                .push(qualifier)
                .struct_name(ty)
                .open();
            for index in 0..self.module.types.members(ty).len() {
                self.member(ty, index, role)?;
            }
            self.code.close().push(";\n");
        }
        Ok(())
    }

    /// The types that lie behind addresses.
    fn addressed_types(&self) -> SideTable<TypeId, bool> {
        let (module, mut is_addressed) = (self.module, SideTable::new());
        let is_cast = |inst| module.op(inst) == Op::Dialect(&DEVICE_POINTER);
        let casts = module.find_where(&[Opcode::Dialect], is_cast);
        for &cast in &casts {
            is_addressed[module.result_ty(cast)] = true;
        }
        if !casts.is_empty() {
            module.types.mark_parts(&mut is_addressed);
        }
        is_addressed
    }

    /// The structs that the entry point takes or gives.
    fn roles(&self) -> Vec<(TypeId, Role<'m>)> {
        let (module, types) = (self.module, &self.module.types);
        let mut roles = Vec::new();
        if let Some(signature) = self.signature() {
            let role = Role::Io(Direction::Output, &signature.output);
            roles.push((module[self.entry].return_type, role));
        }
        for &param in module.params(self.entry) {
            let (ty, attributes) = (module.ty(param), module.attributes(param));
            match types[ty] {
                Type::Struct(_) => roles.push((ty, Role::Io(Direction::Input, attributes))),
                Type::Dialect(kind, Some(parts)) if kind == &MESH => {
                    roles.push((parts, Role::MeshParts));
                    let outputs = attributes
                        .members
                        .iter()
                        .map(|it| Role::Io(Direction::Output, it));
                    roles.extend(types.parts(parts).zip(outputs));
                }
                _ => {}
            }
        }
        let has_arguments = self.has_dialect_mode(&HAS_ARGUMENTS);
        for var in module.module_vars().filter(|_| has_arguments) {
            let (ty, attributes) = (module.content_ty(var), module.attributes(var));
            let last = attributes.members.last().zip(types.members(ty).last());
            if let Some((rows, member)) =
                last.filter(|it| it.0.dialect_value(&ARGUMENT_ID).is_some())
            {
                roles.push((ty, Role::Arguments(attributes)));
                roles.push((types.innermost(member.ty), Role::Arguments(rows)));
            }
        }
        roles
    }

    fn member(&mut self, ty: TypeId, index: usize, role: Option<Role<'_>>) -> Result<(), Error> {
        let types = &self.module.types;
        let member = types.members(ty)[index].ty;
        let is_clip = matches!(role, Some(Role::Io(_, io))
            if io.member(index).builtin == Some(Builtin::ClipDistance));
        let c_array = types.as_array(member).filter(|array| {
            is_clip || array.length == Extent::Open || is_buffer_argument(types, array.element)
        });

        self.code.line();
        self.ty(c_array.map_or(member, |array| array.element))?;
        self.code.push(" ").member_name(ty, index);
        match role {
            Some(Role::Io(direction, io)) => {
                self.io_attributes(io.member(index), direction, member)
            }
            Some(Role::Arguments(all)) => self.argument_attributes(all.member(index)),
            _ => {}
        }
        if let Some(array) = c_array {
            self.code.push(if role.is_some() { " [" } else { "[" });
            (self.code.integer(array.length.fixed().unwrap_or(1))).push("]");
        }
        self.code.push(";\n");
        Ok(())
    }

    fn argument_attributes(&mut self, attributes: &Attributes) {
        let mut separator = " [[";
        for (attribute, name) in [
            (&ARGUMENT_ID, "id("),
            (&RASTER_ORDER_GROUP, "raster_order_group("),
        ] {
            if let Some(value) = attributes.dialect_value(attribute) {
                self.code.push(std::mem::replace(&mut separator, ", "));
                self.code.push(name).integer(value).push(")");
            }
        }
        self.code.push(if separator == ", " { "]]" } else { "" });
    }
}

fn is_buffer_argument(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Dialect(kind, Some(held))
        if kind == &ARGUMENT && types.as_pointer(held).is_some())
}
