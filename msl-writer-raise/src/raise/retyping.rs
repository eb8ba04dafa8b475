//! Changes how the scalars, vectors or matrices inside a private or workgroup variable are stored.

use orchil_core_ir::{Array, Module, SideTable, Struct, Type, TypeId, Types, ValueId};
use orchil_core_transform::{Error, split_accesses_of};

use super::buffer_layouts::redirect;
use super::pointers::pointer_like;
use super::stored_types::{Form, StoredId, StoredMember, StoredTypes};

/// Chooses the form of a type that is neither an array nor a struct.
pub(super) type Rule = fn(&mut StoredTypes, &mut Types, TypeId) -> StoredId;

/// Retypes the variables by `rule`, and redirects their accesses. Initial values are left alone.
pub(super) fn retype(module: &mut Module, vars: &[ValueId], rule: Rule) -> Result<(), Error> {
    let mut forms = Forms {
        rule,
        stored: StoredTypes::default(),
        known: SideTable::new(),
    };
    for &var in vars {
        let old = module.content_ty(var);
        let stored = forms.of(&mut module.types, old);
        if !forms.changes(old) {
            continue;
        }
        split_accesses_of(module, &[var], |types, pointer| {
            let is_aggregate = matches!(types[pointer.pointee], Type::Array(_) | Type::Struct(_));
            is_aggregate && forms.changes(pointer.pointee)
        })?;
        let ty = pointer_like(module, var, forms.stored[stored].ty);
        module.set_ty(var, ty);
        redirect(module, &forms.stored, var, stored)?;
    }
    Ok(())
}

struct Forms {
    rule: Rule,
    stored: StoredTypes,
    known: SideTable<TypeId, Option<StoredId>>,
}

impl Forms {
    fn changes(&self, ty: TypeId) -> bool {
        self.known[ty].is_some_and(|id| self.stored[id].ty != ty)
    }

    fn of(&mut self, types: &mut Types, ty: TypeId) -> StoredId {
        if let Some(id) = self.known[ty] {
            return id;
        }
        let id = if let Some(array) = types.as_array(ty) {
            let inner = self.of(types, array.element);
            let element = self.stored[inner].ty;
            let array = types.intern(Type::Array(Array { element, ..array }));
            self.stored.add_plain(array, Form::Array(inner))
        } else if let Some(declared) = types.as_struct(ty) {
            let Struct { name, mut members } = Struct::clone(declared);
            let mut placed = Vec::with_capacity(members.len());
            for (index, member) in (0..).zip(&mut members) {
                let stored = self.of(types, member.ty);
                member.ty = self.stored[stored].ty;
                placed.push(Some(StoredMember { index, stored }));
            }
            let ty = types.structure(name, members);
            self.stored.add_plain(ty, Form::Struct(placed))
        } else {
            (self.rule)(&mut self.stored, types, ty)
        };
        self.known[ty] = Some(id);
        id
    }
}
