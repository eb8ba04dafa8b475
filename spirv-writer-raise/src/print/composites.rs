//! Building composites, taking them apart, and pointers into them.

use orchil_core_ir::{InstId, Swizzle, TypeId, ValueId};
use spirv::{Op as Spv, Word};

use super::{Printer, Words};

impl Printer<'_> {
    /// A copy keeps a name. Pointers and handles must be used as they were made.
    pub(super) fn copy(&mut self, inst: InstId) {
        let value = self.module.operand(inst, 0);
        match self.module.types.is_data(self.module.ty(value)) && !self.is_at_module_scope {
            true => self.direct(inst, Spv::CopyObject),
            false => self.alias(inst, value),
        }
    }

    pub(super) fn access(&mut self, inst: InstId) {
        let module = self.module;
        let (base, indices) = (module.operand(inst, 0), &module.operands(inst)[1..]);
        if indices.is_empty() {
            return self.alias(inst, base);
        }
        let mut operands = Words::from_slice(&[self.id(base)]);
        if module.pointer(base).is_some() {
            self.require_indexing(inst);
            (indices.iter()).for_each(|&index| operands.push(self.index_id(index)));
            return self.emit(inst, Spv::AccessChain, &operands);
        }
        match self.literal_indices(base, indices) {
            Some(literals) => {
                operands.extend_from_slice(&literals);
                self.emit(inst, Spv::CompositeExtract, &operands);
            }
            None => self.direct(inst, Spv::VectorExtractDynamic),
        }
    }

    pub(super) fn insert(&mut self, inst: InstId) {
        let module = self.module;
        let (composite, part) = (module.operand(inst, 0), module.operand(inst, 1));
        match self.literal_indices(composite, &module.operands(inst)[2..]) {
            Some(literals) => {
                let mut operands = self.ids(&[part, composite]);
                operands.extend_from_slice(&literals);
                self.emit(inst, Spv::CompositeInsert, &operands);
            }
            None => self.direct(inst, Spv::VectorInsertDynamic),
        }
    }

    pub(super) fn construct(&mut self, inst: InstId) {
        let ty = self.result_type(inst);
        match *self.module.operands(inst) {
            [whole] if self.module.ty(whole) == ty => self.alias(inst, whole),
            [scalar] if ty.width() > 1 => {
                let parts = [self.id(scalar); 4];
                self.emit(inst, Spv::CompositeConstruct, &parts[..ty.width().into()]);
            }
            _ if self.is_at_module_scope && ty.width() > 1 => self.specialized_vector(inst),
            _ => self.direct(inst, Spv::CompositeConstruct),
        }
    }

    /// A constant vector takes one scalar for each component, and no smaller vectors.
    fn specialized_vector(&mut self, inst: InstId) {
        let mut components = Words::new();
        for &part in self.module.operands(inst) {
            let id = self.id(part);
            match self.module.ty(part).lanes().filter(|lanes| lanes.width > 1) {
                Some(lanes) => {
                    let ty = self.type_id(TypeId::of(lanes.scalar));
                    components.extend((0..lanes.width.into()).map(|index: Word| {
                        self.temporary(Spv::CompositeExtract, ty, &[id, index])
                    }));
                }
                None => components.push(id),
            }
        }
        self.emit(inst, Spv::CompositeConstruct, &components);
    }

    pub(super) fn swizzle(&mut self, inst: InstId, swizzle: Swizzle) {
        let vector = self.id(self.module.operand(inst, 0));
        if let &[component] = swizzle.components() {
            return self.emit(inst, Spv::CompositeExtract, &[vector, component.into()]);
        }
        let mut operands = Words::from_slice(&[vector, vector]);
        operands.extend(swizzle.components().iter().map(|&index| Word::from(index)));
        self.emit(inst, Spv::VectorShuffle, &operands);
    }

    /// A member's index must have 32 bits, so every constant index gets them.
    fn index_id(&mut self, index: ValueId) -> Word {
        match self.module.constant_u32(index) {
            Some(number) if self.module.ty(index) != TypeId::I32 => self.u32_id(number),
            _ => self.id(index),
        }
    }

    /// The indices as numbers. Raising leaves others only as the one index into a vector.
    fn literal_indices(&self, composite: ValueId, indices: &[ValueId]) -> Option<Words> {
        let ty = self.module.ty(composite);
        let is_in_range = |&index: &u32| ty.lanes().is_none_or(|v| index < v.width.into());
        let mut literals = Words::new();
        for &index in indices {
            literals.push(self.module.constant_u32(index).filter(is_in_range)?);
        }
        Some(literals)
    }
}
