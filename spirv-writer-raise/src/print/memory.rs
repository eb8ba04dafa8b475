//! Loads, stores and the lengths of runtime arrays.

use orchil_core_ir::{InstFlags, InstId, Op};
use spirv::{MemoryAccess, Op as Spv};

use super::{Printer, Words};

impl Printer<'_> {
    pub(super) fn load_or_store(&mut self, inst: InstId) {
        let mut operands = self.operand_ids(inst);
        self.push_memory_operands(inst, &mut operands);
        match self.module.op(inst) {
            Op::Load => self.emit(inst, Spv::Load, &operands),
            _ => self.emit(inst, Spv::Store, &operands),
        }
    }

    /// Appends the mask of an access through its first operand and what that asks for, if anything.
    pub(super) fn push_memory_operands(&mut self, inst: InstId, operands: &mut Words) {
        let (alignment, promise) = (
            self.alignment(self.module.operand(inst, 0)),
            self.promise(inst),
        );
        let is_volatile =
            promise.is_volatile || self.module.flags(inst).contains(InstFlags::VOLATILE);
        let mut mask = MemoryAccess::empty();
        mask.set(MemoryAccess::VOLATILE, is_volatile);
        mask.set(MemoryAccess::ALIGNED, alignment.is_some());
        let coherent = match promise.is_write {
            true => MemoryAccess::MAKE_POINTER_AVAILABLE,
            false => MemoryAccess::MAKE_POINTER_VISIBLE,
        };
        mask.set(
            coherent | MemoryAccess::NON_PRIVATE_POINTER,
            promise.scope.is_some(),
        );
        if !mask.is_empty() {
            operands.push(mask.bits());
            operands.extend(alignment.into_iter().chain(promise.scope));
        }
    }

    /// Raising has made the operand an access with one index into the buffer's struct.
    pub(super) fn array_length(&mut self, inst: InstId) {
        let module = self.module;
        if let Some(access) = module.def(module.operand(inst, 0))
            && let &[buffer, member] = module.operands(access)
            && let Some(member) = module.constant_u32(member)
        {
            let buffer = self.id(buffer);
            return self.emit(inst, Spv::ArrayLength, &[buffer, member]);
        }
        self.refuse(
            "the length of an array of descriptors",
            "pass it in a buffer",
        );
    }
}
