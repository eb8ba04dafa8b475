//! The capabilities for 8- and 16-bit types.
//!
//! Loading, storing and widening such a value takes only the capability for its kind of memory,
//! which many more devices have than arithmetic on it.

use bitflags::bitflags;
use orchil_core_ir::{
    AddressSpace, InstId, Module, Op, Pointer, Scalar, SideTable, TypeId, ValueId,
};
use spirv::Capability;

use super::Printer;

bitflags! {
    /// The narrow scalars within a type.
    #[derive(Clone, Copy, Default)]
    struct Narrow: u8 {
        const INT8 = 1;
        const INT16 = 1 << 1;
        const FLOAT16 = 1 << 2;
    }
}

/// Which narrow scalars each type holds. A pointer holds none.
pub(super) struct NarrowTypes {
    held: SideTable<TypeId, Narrow>,
    /// Whether the module has any.
    occur: bool,
    /// Those that instructions use, and those that a capability for some memory allows.
    used: Narrow,
    stored: Narrow,
}

impl NarrowTypes {
    pub(super) fn new(module: &Module) -> Self {
        use Scalar::{F16, I8, I16, U8, U16};
        let (types, scalars) = (&module.types, &[I8, U8, I16, U16, F16]);
        let occur = module.may_compute_with(scalars) || types.holds_any(scalars);
        let mut held = SideTable::new();
        let (used, stored) = Default::default();
        let candidates = types.ids().take_while(|_| occur);
        for ty in candidates.filter(|&ty| types.as_pointer(ty).is_none()) {
            held[ty] = match types.scalar(ty) {
                Some(Scalar::I8 | Scalar::U8) => Narrow::INT8,
                Some(Scalar::I16 | Scalar::U16) => Narrow::INT16,
                Some(Scalar::F16) => Narrow::FLOAT16,
                _ => types.parts(ty).map(|part| held[part]).collect(),
            };
        }
        Self {
            held,
            occur,
            used,
            stored,
        }
    }
}

impl Printer<'_> {
    /// Requires what any use of a type needs.
    pub(super) fn require_arithmetic(&mut self, ty: TypeId) {
        self.require_arithmetic_on(self.narrow.held[ty]);
    }

    fn require_arithmetic_on(&mut self, narrow: Narrow) {
        for (scalar, capability) in [
            (Narrow::INT8, Capability::Int8),
            (Narrow::INT16, Capability::Int16),
            (Narrow::FLOAT16, Capability::Float16),
        ] {
            if narrow.contains(scalar) {
                self.require(capability);
            }
        }
    }

    /// Requires what a variable of this type needs.
    pub(super) fn require_storage(&mut self, pointer: Pointer) {
        use Capability as C;
        let narrow = self.narrow.held[pointer.pointee];
        let (bytes, halves) = match pointer.space {
            AddressSpace::Storage | AddressSpace::Physical => {
                (C::StorageBuffer8BitAccess, C::StorageBuffer16BitAccess)
            }
            AddressSpace::Uniform => (
                C::UniformAndStorageBuffer8BitAccess,
                C::UniformAndStorageBuffer16BitAccess,
            ),
            AddressSpace::PushConstant => (C::StoragePushConstant8, C::StoragePushConstant16),
            AddressSpace::Input | AddressSpace::Output => (C::Int8, C::StorageInputOutput16),
            AddressSpace::Workgroup
                if self.module.types.plain(pointer.pointee) != pointer.pointee =>
            {
                self.require(C::WorkgroupMemoryExplicitLayoutKHR);
                (
                    C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
                    C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
                )
            }
            _ => return self.require_arithmetic_on(narrow),
        };
        if narrow.contains(Narrow::INT8) {
            self.require(bytes);
            self.narrow.stored |= Narrow::INT8;
        }
        if narrow.intersects(Narrow::INT16 | Narrow::FLOAT16) {
            self.require(halves);
            self.narrow.stored |= Narrow::INT16 | Narrow::FLOAT16;
        }
    }

    /// Requires arithmetic on the types that are only converted, where no memory holds them either.
    pub(super) fn require_unstored_types(&mut self) {
        self.require_arithmetic_on(self.narrow.used - self.narrow.stored);
    }

    /// Requires what an instruction needs for its narrow operands and results.
    pub(super) fn require_narrow_types(&mut self, inst: InstId) {
        if !self.narrow.occur {
            return;
        }
        let module = self.module;
        let values = module.operands(inst).iter().chain(module.results(inst));
        let mut types = values.map(|&value| module.ty(value));
        let narrow: Narrow = types.clone().map(|ty| self.narrow.held[ty]).collect();
        if narrow.is_empty() {
            return;
        }
        self.narrow.used |= narrow;
        let scalar = |ty| module.types.scalar(ty);
        let only_moves = match module.op(inst) {
            Op::Load | Op::Store | Op::Let => types.next_back().and_then(scalar).is_some(),
            Op::Convert => match [types.next(), types.next()].map(|ty| ty.and_then(scalar)) {
                [Some(from), Some(to)] => {
                    from.is_float() == to.is_float() && from.bits() != to.bits()
                }
                _ => false,
            },
            _ => false,
        };
        // `spirv-val` counts a debug name as a use that storage alone does not allow.
        let is_named = |&value: &ValueId| {
            module.name(value).is_some() && !self.narrow.held[module.ty(value)].is_empty()
        };
        if !only_moves || module.results(inst).iter().any(is_named) {
            self.require_arithmetic_on(narrow);
        }
    }
}
