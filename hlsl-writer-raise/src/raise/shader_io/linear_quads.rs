//! Makes a workgroup one row where its quads are four consecutive invocations.
//!
//! Direct3D forms such quads only in a single row, and squares of two by two in any other shape.
//! The ids that the shader reads are then computed from the index in that row.

use orchil_core_ir::{
    Builder, DerivativeGroup, Extent, FunctionId, Modes, Module, Scalar, TypeId, ValueId,
};

const ONE: Extent = Extent::Fixed(1);

/// Whether the workgroup has another shape in HLSL than in the source.
pub(super) fn is_flattened(modes: &Modes) -> bool {
    modes.derivative_group == Some(DerivativeGroup::Linear)
        && modes
            .workgroup_size
            .is_some_and(|[_, y, z]| y != ONE || z != ONE)
}

pub(super) fn flatten_workgroup(module: &mut Module, entry: FunctionId) {
    if let Some(entry_point) = &mut module[entry].entry_point
        && is_flattened(&entry_point.modes)
        && let Some(size) = &mut entry_point.modes.workgroup_size
    {
        let axes = size.iter().map(|axis| axis.fixed().unwrap_or(1));
        *size = [Extent::Fixed(axes.fold(1, u32::saturating_mul)), ONE, ONE];
    }
}

/// The id of the invocation with this index in a workgroup of this size: the global id if the
/// workgroup's own is given, and otherwise the local one.
pub(super) fn invocation_id(
    b: &mut Builder<'_>,
    size: [u32; 3],
    index: ValueId,
    workgroup: Option<ValueId>,
) -> ValueId {
    let ty = TypeId::vector(Scalar::U32, 3);
    let row = b.div(index, size[0]);
    let axes = [
        b.rem(index, size[0]),
        b.rem(row, size[1]),
        b.div(row, size[1]),
    ];
    let local = b.construct(ty, &axes);
    let Some(workgroup) = workgroup else {
        return local;
    };
    let size = size.map(|axis| b.value(axis));
    let size = b.construct(ty, &size);
    let first = b.mul(workgroup, size);
    b.add(first, local)
}
