//! Constant indices that are out of range. SPIR-V allows them in code that never runs, but
//! compilers of source text reject them.

use orchil_core_ir::{InstId, Module, Op, TypeId};

/// A constant index that is out of range.
struct Excess {
    position: usize,
    count: u32,
}

/// Whether an `access` or an `insert` has a constant index that is out of range.
#[inline]
pub fn has_excess_index(module: &Module, inst: InstId) -> bool {
    next_excess(module, inst).is_some()
}

#[inline]
fn next_excess(module: &Module, inst: InstId) -> Option<Excess> {
    let first = if module.op(inst) == Op::Insert { 2 } else { 1 };
    let operands = module.operands(inst);
    let mut ty = module.content_ty(*operands.first()?);
    for (position, &operand) in (first..).zip(operands.get(first..)?) {
        let index = module.constant_bits(operand).unwrap_or(0);
        match module.types.element_count(ty) {
            Some(count @ 1..) if index >= count.into() => return Some(Excess { position, count }),
            _ if position + 1 == operands.len() => break,
            _ => ty = module.types.element(ty, index as u32)?,
        }
    }
    None
}

/// Replaces each such index by the last one that is in range.
#[cold]
pub fn clamp_indices(module: &mut Module, inst: InstId) {
    while let Some(Excess { position, count }) = next_excess(module, inst) {
        let last = module.splat_bits(TypeId::U32, (count - 1).into());
        module.set_operand(inst, position, last);
    }
}
