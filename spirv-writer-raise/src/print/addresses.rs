//! Buffer addresses. They are pairs of words wherever they are data, and become pointers only to be
//! stepped or accessed, so they need neither 64-bit integers nor forward pointers.

use orchil_core_ir::{AddressSpace, InstId, Op, TypeId, ValueId};
use orchil_core_transform::BufferAddress;
use spirv::Op as Spv;

use super::Printer;

impl Printer<'_> {
    pub(super) fn dereference(&mut self, inst: InstId) {
        if let Some(pointer) = self.module.types.as_pointer(self.result_type(inst)) {
            self.require_storage(pointer);
            // `spirv-val` counts the cast as a use of the narrow types that the pointer leads to.
            self.require_arithmetic(pointer.pointee);
        }
        self.direct(inst, Spv::Bitcast);
    }

    pub(super) fn step_address(&mut self, inst: InstId, stride: u32) {
        let shape = [
            self.storage_class(AddressSpace::Physical),
            self.type_id(TypeId::U32),
        ];
        let ty = self.strided_shape_id(Spv::TypePointer, &shape, Some(stride));
        let mut operands = self.operand_ids(inst);
        operands[0] = self.temporary(Spv::Bitcast, ty, &operands[..1]);
        let stepped = self.temporary(Spv::PtrAccessChain, ty, &operands);
        self.emit(inst, Spv::Bitcast, &[stepped]);
    }

    /// What a load or store must state as its alignment, if it goes through an address.
    pub(super) fn alignment(&self, pointer: ValueId) -> Option<u32> {
        let module = self.module;
        if module.space(pointer) != Some(AddressSpace::Physical) {
            return None;
        }
        let part = BufferAddress::of(module, pointer);
        let promised = match module.def_op(part.root) {
            Some(Op::Dereference(bytes)) => part.alignment(bytes),
            _ => 1,
        };
        Some(promised.max(module.types.align(part.ty)))
    }
}
