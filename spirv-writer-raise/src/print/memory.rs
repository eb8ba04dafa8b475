//! Loads, stores and the lengths of runtime arrays.

use orchil_core_ir::{InstFlags, InstId, Op};
use spirv::{MemoryAccess, Op as Spv};

use super::Printer;

impl Printer<'_> {
    pub(super) fn load_or_store(&mut self, inst: InstId) {
        let mut operands = self.operand_ids(inst);
        let alignment = self.alignment(self.module.operand(inst, 0));
        let mut access = MemoryAccess::empty();
        access.set(MemoryAccess::ALIGNED, alignment.is_some());
        access.set(
            MemoryAccess::VOLATILE,
            self.module.flags(inst).contains(InstFlags::VOLATILE),
        );
        if !access.is_empty() {
            operands.push(access.bits());
            operands.extend(alignment);
        }
        match self.module.op(inst) {
            Op::Load => self.emit(inst, Spv::Load, &operands),
            _ => self.emit(inst, Spv::Store, &operands),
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
