//! Takes composites apart with as few instructions as possible.

use orchil_core_ir::{Builder, InstId, Module, Op, ValueId};

/// One part of a constant, or of a matrix, array or struct that was just constructed.
#[inline]
pub(crate) fn known_part(module: &mut Module, whole: ValueId, index: u32) -> Option<ValueId> {
    let Some(inst) = module.def(whole) else {
        return module.constant_part(whole, index);
    };
    let is_built = module.op(inst) == Op::Construct && module.ty(whole).lanes().is_none();
    (module.operands(inst).get(index as usize).copied()).filter(|_| is_built)
}

/// The part of a value that the indices select, or a pointer to that part of a pointee. It looks
/// into a value that was just constructed, so that taking one apart again leaves no code.
#[inline]
pub fn part_of(b: &mut Builder<'_>, mut value: ValueId, mut path: &[u32]) -> ValueId {
    while let Some((&index, rest)) = path.split_first() {
        match known_part(b.module, value, index) {
            Some(part) => (value, path) = (part, rest),
            None => return b.access(value, path.iter().copied()),
        }
    }
    value
}

/// Makes an `access` start from `part`, which is what its first index selects. If that was its
/// only index, `part` takes its place.
pub fn shorten_access(module: &mut Module, access: InstId, part: ValueId) {
    if module.operands(access).len() == 2 {
        return module.replace_inst(access, part);
    }
    module.remove_operand(access, 1);
    module.set_operand(access, 0, part);
}
