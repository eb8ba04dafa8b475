//! Where the parts of each type lie in memory.
//!
//! Buffers state their own offsets. Everything else is packed without gaps, with the lengths that
//! this run's specialization constants give.

use std::collections::BTreeMap;

use orchil_core_ir::eval::{Lanes, Reference, Value};
use orchil_core_ir::{Array, Extent, ExtentKey, Major, Scalar, SideTable, Type, TypeId, Types};

/// A dialect's type holds what its argument holds.
pub(crate) fn see_through(types: &Types, ty: TypeId) -> TypeId {
    match types[ty] {
        Type::Dialect(_, Some(argument)) => see_through(types, argument),
        _ => ty,
    }
}

#[derive(Clone, Default)]
struct Layout {
    size: u64,
    member_offsets: Vec<u64>,
}

pub(crate) struct Layouts<'t> {
    pub(crate) types: &'t Types,
    extents: BTreeMap<ExtentKey, u32>,
    table: SideTable<TypeId, Layout>,
}

impl<'t> Layouts<'t> {
    pub(crate) fn new(types: &'t Types, extents: BTreeMap<ExtentKey, u32>) -> Self {
        let mut layouts = Self {
            types,
            extents,
            table: SideTable::with_len(types.count()),
        };
        for ty in types.ids() {
            layouts.table[ty] = layouts.lay_out(ty);
        }
        layouts
    }

    fn lay_out(&self, ty: TypeId) -> Layout {
        let mut member_offsets = Vec::new();
        let size = match self.types[ty] {
            Type::Dialect(_, Some(argument)) => self.size(argument),
            Type::Array(_) => {
                let count = self.count(ty).unwrap_or(0);
                self.stride(ty).saturating_mul(count.into())
            }
            Type::Struct(id) => self.types[id].members.iter().fold(0u64, |end, member| {
                let offset = member.offset.map_or(end, u64::from);
                member_offsets.push(offset);
                end.max(offset.saturating_add(self.size(member.ty)))
            }),
            _ => self.types.size(ty),
        };
        Layout {
            size,
            member_offsets,
        }
    }

    pub(crate) fn size(&self, ty: TypeId) -> u64 {
        self.table[ty].size
    }

    /// The bytes from one element of an array to the next.
    pub(crate) fn stride(&self, array: TypeId) -> u64 {
        let stride = |it: Array| it.stride.map_or(self.size(it.element), u64::from);
        self.types.as_array(array).map_or(0, stride)
    }

    pub(crate) fn extent(&self, extent: Extent) -> Option<u32> {
        match extent {
            Extent::Specialized(key) => self.extents.get(&key).copied(),
            _ => extent.fixed(),
        }
    }

    /// The number of parts, unless the type has none or is an open array.
    pub(crate) fn count(&self, ty: TypeId) -> Option<u32> {
        let ty = see_through(self.types, ty);
        match self.types.as_array(ty) {
            Some(array) => self.extent(array.length),
            None => self.types.element_count(ty),
        }
    }

    /// A pointer to one part of a pointee.
    pub(crate) fn step(&self, whole: Reference, index: u32) -> Option<Reference> {
        let ty = see_through(self.types, whole.ty);
        let part = self.types.element(ty, index)?;
        let nth = |stride: u64| whole.view(stride.saturating_mul(index.into()), part);
        Some(match self.types[ty] {
            Type::Struct(_) => whole.view(self.table[ty].member_offsets[index as usize], part),
            Type::Array(_) => nth(self.stride(ty)),
            Type::Matrix(matrix) => match matrix.layout {
                Some(layout) if layout.major == Major::Row => {
                    let mut column = nth(matrix.scalar.bytes().into());
                    column.component_stride = Some(layout.stride);
                    column
                }
                Some(layout) => nth(layout.stride.into()),
                None => nth(self.size(part)),
            },
            _ => nth(whole.component_stride.map_or(self.size(part), u64::from)),
        })
    }

    /// The value behind a pointer, given the bits of the scalar at each offset, in order.
    pub(crate) fn gather(
        &self,
        at: Reference,
        read: &mut impl FnMut(u64, Scalar) -> u64,
    ) -> Option<Value> {
        if let Some(lanes) = see_through(self.types, at.ty).lanes() {
            let stride = at.component_stride.unwrap_or(lanes.scalar.bytes());
            let offset = |lane: usize| at.offset.saturating_add(lane as u64 * u64::from(stride));
            let bits = |lane| read(offset(lane), lanes.scalar);
            return Some(Lanes::from_bits(lanes.scalar, lanes.width, bits).into());
        }
        let indices = 0..self.count(at.ty)?;
        indices
            .map(|index| self.gather(self.step(at, index)?, read))
            .collect()
    }

    /// A value of type `ty`, given the bits of each scalar in order.
    pub(crate) fn build(&self, ty: TypeId, mut next: impl FnMut(Scalar) -> u64) -> Option<Value> {
        self.gather(Reference::new(0, ty), &mut |_, scalar| next(scalar))
    }
}

/// The bits of each scalar of a value, in the order in which [`Layouts::gather`] meets them.
pub(crate) fn flatten(value: &Value, bits: &mut impl Extend<u64>) {
    match value {
        Value::Lanes(lanes) => bits.extend(lanes.indices().map(|lane| lanes.bits(lane))),
        Value::Composite(parts) => parts.iter().for_each(|part| flatten(part, bits)),
    }
}
