//! Values: their types, origins, names and attributes.

use orchil_core_type::{AddressSpace, Name, Pointer, SideTable, TypeId, define_id};

use super::operands::SlotId;
use crate::{Attributes, BlockId, InstId, Module, Op};

define_id! {
    /// A constant, a parameter or the result of an instruction.
    pub struct ValueId;
}

define_id! {
    pub(super) struct NameId;
}

define_id! {
    pub(super) struct AttributesId;
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// It is interned; see [`Module::constant`].
    Constant,
    /// An instruction gives it.
    Result(InstId),
    /// A block takes it. A function's parameters are those of its body.
    Param(BlockId),
    /// Its instruction was destroyed, or it was removed from its block or construct.
    Dead,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    /// A scalar constant whose bits fit here, as nearly all do.
    Bits(u32),
    /// A composite whose bits are all zero.
    Zero,
    /// Any other constant, by its position in the pool.
    Constant(u32),
    Result(InstId),
    Param(BlockId),
    Dead,
}

#[derive(Clone, Debug)]
pub(super) struct ValueData {
    pub(super) ty: TypeId,
    pub(super) origin: Origin,
    pub(super) first_use: Option<SlotId>,
    name: Option<NameId>,
    attributes: Option<AttributesId>,
}

impl ValueData {
    pub(super) const DEAD: Self = Self::new(TypeId::VOID, Origin::Dead);

    /// Whether it is neither dead nor an unused constant.
    #[inline]
    fn is_live(&self) -> bool {
        let is_defined = matches!(self.origin, Origin::Result(_) | Origin::Param(_));
        is_defined | (self.first_use.is_some() & !matches!(self.origin, Origin::Dead))
    }

    #[inline]
    pub(super) const fn new(ty: TypeId, origin: Origin) -> Self {
        Self {
            ty,
            origin,
            first_use: None,
            name: None,
            attributes: None,
        }
    }
}

impl Module {
    #[inline]
    pub(super) fn new_value(&mut self, ty: TypeId, origin: Origin) -> ValueId {
        self.census.add_type(ty);
        self.values.alloc(ValueData::new(ty, origin))
    }

    /// Every value made so far, dead ones included.
    pub fn value_ids(&self) -> impl DoubleEndedIterator<Item = ValueId> + use<> {
        (1..self.values.count()).map(ValueId::at)
    }

    /// The results that nothing uses, by their instructions, oldest first.
    #[inline]
    pub fn unused_results(&self) -> impl Iterator<Item = InstId> + '_ {
        let unused = self
            .values
            .iter()
            .filter(|(_, data)| data.first_use.is_none());
        unused.filter_map(|(_, data)| match data.origin {
            Origin::Result(inst) => Some(inst),
            _ => None,
        })
    }

    /// Marks the type of every value but dead ones and unused constants.
    pub fn mark_value_types(&self, is_marked: &mut SideTable<TypeId, bool>) {
        let marks = is_marked.first_mut(self.types.count());
        for (_, data) in self.values.iter() {
            // Nearly every mark is set already, so testing it first makes the branch predictable.
            if !marks[data.ty.index()] && data.is_live() {
                marks[data.ty.index()] = true;
            }
        }
    }

    /// The values whose type passes a test, oldest first, leaving out dead ones and unused constants.
    #[inline]
    pub fn values_of(&self, mut test: impl FnMut(TypeId) -> bool) -> impl Iterator<Item = ValueId> {
        self.values.iter().filter_map(move |(value, data)| {
            let is_wanted = test(data.ty) && data.is_live();
            is_wanted.then_some(value)
        })
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: ValueId) -> TypeId {
        self.values[value].ty
    }

    /// Changes the type of a result or parameter.
    pub fn set_ty(&mut self, value: ValueId, ty: TypeId) {
        debug_assert!(!self.is_constant(value), "constants are shared");
        self.census.add_type(ty);
        self.values[value].ty = ty;
        if let Some(inst) = self
            .def(value)
            .filter(|&inst| self.result(inst) == Some(value))
        {
            self.insts[inst].ty = ty;
        }
    }

    /// The type of a value that is a pointer.
    #[inline]
    pub fn pointer(&self, value: ValueId) -> Option<Pointer> {
        self.types.as_pointer(self.ty(value))
    }

    /// The address space of a value that is a pointer.
    #[inline]
    pub fn space(&self, value: ValueId) -> Option<AddressSpace> {
        self.pointer(value).map(|pointer| pointer.space)
    }

    /// What a pointer points at; the type of any other value.
    #[inline]
    pub fn content_ty(&self, value: ValueId) -> TypeId {
        self.pointer(value)
            .map_or(self.ty(value), |pointer| pointer.pointee)
    }

    /// Where a value comes from.
    #[inline]
    pub fn kind(&self, value: ValueId) -> ValueKind {
        match self.values[value].origin {
            Origin::Bits(_) | Origin::Zero | Origin::Constant(_) => ValueKind::Constant,
            Origin::Result(inst) => ValueKind::Result(inst),
            Origin::Param(block) => ValueKind::Param(block),
            Origin::Dead => ValueKind::Dead,
        }
    }

    /// The instruction that gives a value.
    #[inline]
    pub fn def(&self, value: ValueId) -> Option<InstId> {
        match self.values[value].origin {
            Origin::Result(inst) => Some(inst),
            _ => None,
        }
    }

    /// The op of the instruction that gives a value.
    #[inline]
    pub fn def_op(&self, value: ValueId) -> Option<Op> {
        self.def(value).map(|inst| self.op(inst))
    }

    /// Whether an instruction of the root block gives the value.
    #[inline]
    pub fn is_module_scope(&self, value: ValueId) -> bool {
        self.def(value)
            .is_some_and(|inst| self.parent(inst) == Some(self.root))
    }

    /// The module-scope variables, in order of declaration.
    #[inline]
    pub fn module_vars(&self) -> impl Iterator<Item = ValueId> + '_ {
        self.vars_from(self.first_inst(self.root), |_| true)
    }

    /// The module-scope variables of one address space, in order of declaration.
    #[inline]
    pub fn module_vars_in(&self, space: AddressSpace) -> impl Iterator<Item = ValueId> + '_ {
        let may_exist = self.types.has_pointer_into(space);
        let is_there = move |ty| {
            self.types
                .as_pointer(ty)
                .is_some_and(|it| it.space == space)
        };
        self.vars_from(self.first_inst(self.root).filter(|_| may_exist), is_there)
    }

    #[inline]
    fn vars_from(
        &self,
        mut next: Option<InstId>,
        test: impl Fn(TypeId) -> bool,
    ) -> impl Iterator<Item = ValueId> {
        std::iter::from_fn(move || {
            loop {
                let data = &self.insts[next?];
                next = data.next;
                if data.op == Op::Var && data.result.is_some() && test(data.ty) {
                    return data.result;
                }
            }
        })
    }

    /// The name of a value in the source.
    #[inline]
    pub fn name(&self, value: ValueId) -> Option<&Name> {
        self.values[value].name.map(|id| &self.names[id])
    }

    /// Names a value. An empty name is none, and constants stay unnamed since they are shared.
    pub fn set_name(&mut self, value: ValueId, name: impl Into<Name>) {
        let name: Name = name.into();
        let is_kept = !name.is_empty() && !self.is_constant(value);
        self.values[value].name = is_kept.then(|| self.names.alloc(name));
    }

    /// Gives `to` the name of `from`, if that has one.
    pub fn copy_name(&mut self, from: ValueId, to: ValueId) {
        if self.values[from].name.is_some() && !self.is_constant(to) {
            self.values[to].name = self.values[from].name;
        }
    }

    /// The attributes of a variable, specialization constant or entry-point parameter.
    #[inline]
    pub fn attributes(&self, value: ValueId) -> &Attributes {
        let id = self.values[value].attributes;
        id.map_or(Attributes::NONE, |id| &self.attributes[id])
    }

    /// The attributes of a value, to change.
    pub fn attributes_mut(&mut self, value: ValueId) -> &mut Attributes {
        let id = &mut self.values[value].attributes;
        let id = *id.get_or_insert_with(|| self.attributes.alloc(Attributes::default()));
        &mut self.attributes[id]
    }

    /// Replaces the attributes of a value.
    pub fn set_attributes(&mut self, value: ValueId, attributes: Attributes) {
        match self.values[value].attributes {
            Some(id) => self.attributes[id] = attributes,
            None => self.values[value].attributes = Some(self.attributes.alloc(attributes)),
        }
    }

    /// Removes the attributes of a value, and returns them.
    pub fn take_attributes(&mut self, value: ValueId) -> Attributes {
        let id = self.values[value].attributes.take();
        id.map_or_else(Attributes::default, |id| {
            std::mem::take(&mut self.attributes[id])
        })
    }

    /// Gives `to` the attributes of `from`, which is left with none.
    pub fn move_attributes(&mut self, from: ValueId, to: ValueId) {
        self.values[to].attributes = self.values[from].attributes.take();
    }

    /// Leaves a value without attributes.
    pub fn clear_attributes(&mut self, value: ValueId) {
        self.values[value].attributes = None;
    }
}
