//! What each id stands for.

use orchil_core_ir::{BlockId, InstFlags, Name, TypeId, ValueId};
use spirv::StorageClass;

use super::addresses::{self, PlaceId};
use super::annotations::Link;
use super::extended::InstructionSet;
use super::held_handles::{self, Held};
use super::types::DeclaredType;
use super::words::{Id, Instruction, Offset, Words};
use super::{Parser, Values};
use crate::dialect::CODE;
use crate::error::{Error, Result};

/// What an id has been defined as.
#[derive(Clone, Copy, Default)]
pub(super) enum Meaning {
    #[default]
    Undefined,
    /// A value, and a block in which it is in scope.
    Value(ValueId, BlockId),
    /// A function's variable for a handle.
    Holder(Option<Held>),
    /// A type, and the same without its layout.
    Type(DeclaredType, TypeId),
    /// Pointer types stay symbolic: the IR infers them, since its own also hold access and layout.
    PointerType(StorageClass, Id),
    /// A physical pointer type and its pointee, which a forward declaration lacks.
    AddressType(Option<Id>),
    /// A physical pointer.
    Address(PlaceId),
    /// A position in the list of functions.
    Function(u32),
    InstructionSet(InstructionSet),
    /// A declaration that cannot be translated, with the position of the error that says why.
    Refused(u32),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub meaning: Meaning,
    /// Where its `OpName` is.
    pub name: Option<std::num::NonZero<Offset>>,
    pub decorations: Option<Link>,
    pub member_annotations: Option<Link>,
    /// What its decorations ask of the instruction that defines it.
    pub flags: InstFlags,
}

pub(super) struct Ids {
    slots: Vec<Slot>,
    bound: u32,
    refusals: Vec<Error>,
}

impl Ids {
    pub(super) fn new(words: &Words<'_>) -> Self {
        // The header may overstate the bound, so the table starts no larger than the file.
        let count = words.bound.min(words.end()) as usize;
        Self {
            slots: vec![Slot::default(); count],
            bound: words.bound,
            refusals: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn get(&self, id: Id) -> Slot {
        self.slots.get(id.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn meaning(&self, id: Id) -> Meaning {
        match self.slots.get(id.index()) {
            Some(slot) => slot.meaning,
            None => Meaning::Undefined,
        }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, id: Id) -> Result<&mut Slot> {
        if id.index() >= self.slots.len() {
            self.grow(id)?;
        }
        Ok(&mut self.slots[id.index()])
    }

    #[cold]
    fn grow(&mut self, id: Id) -> Result<()> {
        if id.0 >= self.bound {
            let reason = format!("%{} is not below the id bound of {}", id.0, self.bound);
            return Err(Error::invalid(reason));
        }
        self.slots.resize(id.index() + 1, Slot::default());
        Ok(())
    }

    #[inline]
    pub(super) fn define(&mut self, id: Id, meaning: Meaning) -> Result<()> {
        self.get_mut(id)?.meaning = meaning;
        Ok(())
    }

    /// Makes every use of `id` fail with `error`.
    pub(super) fn refuse(&mut self, id: Id, error: Error) -> Result<()> {
        self.refusals.push(error);
        self.define(id, Meaning::Refused(self.refusals.len() as u32 - 1))
    }

    /// The error for using `id` where something else is expected.
    #[cold]
    pub(super) fn mismatch(&self, id: Id, expected: &str) -> Error {
        match self.meaning(id) {
            Meaning::Refused(index) => self.refusals[index as usize].clone(),
            Meaning::Undefined => {
                Error::invalid(format!("%{} is not defined before its use", id.0))
            }
            _ => Error::invalid(format!("%{} is not {expected}", id.0)),
        }
    }
}

impl Parser<'_> {
    /// The debug name of an id.
    pub(super) fn name(&self, id: Id) -> Option<Name> {
        let mut instruction = self.words.instruction(self.ids.get(id).name?.get()).ok()?;
        instruction.id().ok()?;
        instruction.debug_name().ok()?
    }

    /// Makes `id` stand for `value`, which is in scope here, and takes the name unless it has one.
    #[inline]
    pub(super) fn define(&mut self, id: Id, value: ValueId) -> Result<()> {
        let slot = self.ids.get_mut(id)?;
        slot.meaning = Meaning::Value(value, self.scope.current);
        match slot.name {
            Some(_) => self.pass_name(id, value),
            None => Ok(()),
        }
    }

    /// The debug name of an id that may be defined many times. Long ones count as expansion.
    #[inline]
    pub(super) fn copy_of_name(&mut self, id: Id) -> Result<Option<Name>> {
        const BYTES_PER_STEP: usize = 64;
        let name = self.name(id);
        if let Some(name) = name.as_ref().filter(|name| name.is_heap_allocated()) {
            self.budget.spend(name.len() / BYTES_PER_STEP)?;
        }
        Ok(name)
    }

    #[inline(never)]
    fn pass_name(&mut self, id: Id, value: ValueId) -> Result<()> {
        if !self.b.module.is_constant(value)
            && self.b.module.name(value).is_none()
            && let Some(name) = self.copy_of_name(id)?
        {
            self.b.module.set_name(value, name);
        }
        Ok(())
    }

    /// The value that `id` stands for, which may not be in scope here.
    #[inline]
    pub(super) fn defined_value(&self, id: Id) -> Result<ValueId> {
        match self.ids.meaning(id) {
            Meaning::Value(value, _) => Ok(value),
            _ => Err(self.ids.mismatch(id, "a value")),
        }
    }

    /// The value that `id` stands for, in scope here.
    #[inline]
    pub(super) fn value(&mut self, id: Id) -> Result<ValueId> {
        match self.ids.meaning(id) {
            Meaning::Value(value, block) if self.scope.is_open(block) => Ok(value),
            _ => self.distant_value(id),
        }
    }

    #[cold]
    fn distant_value(&mut self, id: Id) -> Result<ValueId> {
        match self.ids.meaning(id) {
            Meaning::Value(value, _) => self.in_scope(value),
            Meaning::Holder(held) => held_handles::value(self, held),
            Meaning::Address(place) => addresses::address(self, place),
            _ => Err(self.ids.mismatch(id, "a value")),
        }
    }

    /// The pointer that `id` stands for, for one load, store or atomic here.
    #[inline]
    pub(super) fn pointer(&mut self, id: Id) -> Result<ValueId> {
        match self.ids.meaning(id) {
            Meaning::Address(place) => addresses::pointer(self, place),
            _ => self.value(id),
        }
    }

    /// Takes an operand that is a value.
    #[inline]
    pub(super) fn operand(&mut self, instruction: &mut Instruction<'_>) -> Result<ValueId> {
        self.value(instruction.id()?)
    }

    /// Takes all the remaining operands as values, and appends them.
    #[inline]
    pub(super) fn append_operands(
        &mut self,
        instruction: &mut Instruction<'_>,
        values: &mut Values,
    ) -> Result<()> {
        for id in instruction.ids() {
            values.push(self.value(id)?);
        }
        Ok(())
    }

    /// Takes all the remaining operands as values.
    #[inline]
    pub(super) fn operands(&mut self, instruction: &mut Instruction<'_>) -> Result<Values> {
        let mut values = Values::new();
        self.append_operands(instruction, &mut values)?;
        Ok(values)
    }

    /// Calls `read` with all the remaining operands. Two, the usual number, need no `SmallVec`.
    #[inline]
    pub(super) fn with_operands(
        &mut self,
        instruction: &mut Instruction<'_>,
        read: impl FnOnce(&mut Self, &mut [ValueId]) -> Result<ValueId>,
    ) -> Result<ValueId> {
        if self.short_paths && instruction.operands.len() == 2 {
            let mut pair = [self.operand(instruction)?, self.operand(instruction)?];
            return read(self, &mut pair);
        }
        let mut values = Values::new();
        self.append_operands(instruction, &mut values)?;
        read(self, &mut values)
    }

    /// Takes an operand that must be an integer constant, such as a scope.
    pub(super) fn constant_operand(&mut self, instruction: &mut Instruction<'_>) -> Result<u32> {
        let id = instruction.id()?;
        let constant = self.b.module.constant_u32(self.defined_value(id)?);
        constant.ok_or_else(|| self.ids.mismatch(id, "a plain integer constant"))
    }

    /// A type that is no logical pointer, with its layout.
    #[inline]
    pub(super) fn declared_type(&self, id: Id) -> Result<DeclaredType> {
        match self.ids.meaning(id) {
            Meaning::Type(declared, _) => Ok(declared),
            Meaning::AddressType(_) => Ok(DeclaredType {
                ty: TypeId::ADDRESS,
                structure: None,
            }),
            Meaning::PointerType(..) => Err(super::refusals::stored_pointer()),
            _ => Err(self.ids.mismatch(id, "a type")),
        }
    }

    /// The type of a value, so without a layout. A pointer is a code or an address.
    #[inline]
    pub(super) fn value_type(&self, id: Id) -> Result<TypeId> {
        match self.ids.meaning(id) {
            Meaning::Type(_, plain) => Ok(plain),
            Meaning::PointerType(..) => Ok(CODE),
            Meaning::AddressType(_) => Ok(TypeId::ADDRESS),
            _ => Err(self.ids.mismatch(id, "a type")),
        }
    }
}
