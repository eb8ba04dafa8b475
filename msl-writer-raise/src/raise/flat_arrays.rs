//! An array of arrays of buffers, seen as one run of slots.

use orchil_core_ir::{Builder, TypeId, Types, ValueId};

/// The lengths of an array of arrays, outermost first.
pub(super) fn dimensions(types: &Types, ty: TypeId) -> Vec<u32> {
    let arrays = std::iter::successors(types.as_array(ty), |array| types.as_array(array.element));
    arrays
        .map(|array| array.length.fixed().unwrap_or(1))
        .collect()
}

/// The position of an element among all those of an array of arrays.
pub(super) fn flat_index(b: &mut Builder<'_>, indices: &[ValueId], lengths: &[u32]) -> ValueId {
    let mut flat = indices[0];
    for (&index, &length) in indices.iter().zip(lengths).skip(1) {
        let (outer, index) = (b.convert(TypeId::U32, flat), b.convert(TypeId::U32, index));
        let start = b.mul(outer, length);
        flat = b.add(start, index);
    }
    flat
}
