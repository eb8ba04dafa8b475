//! Choosing between composites, and changing a vector at a computed index.

use orchil_core_ir::{Builder, InstFlags, InstId, ValueId};
use smallvec::SmallVec;

use super::scalar_of;

pub(super) fn aggregate_select(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    let [condition, if_true, if_false] = b.module.operands(inst).try_into().ok()?;
    let ty = b.ty(if_true);
    if ty.lanes().is_some() || b.module.parent(inst) == Some(b.module.root()) {
        return None;
    }
    b.flags = InstFlags::empty();
    let branch = b.branch(condition);
    b.inside(branch.if_true).exit(branch.inst, &[if_true]);
    b.inside(branch.if_false).exit(branch.inst, &[if_false]);
    Some(b.module.add_result(branch.inst, ty))
}

pub(super) fn dynamic_insert(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    let operands = b.module.operands_vec(inst);
    let [whole, component, ref path @ .., index] = operands[..] else {
        return None;
    };
    if b.module.is_constant(index) {
        return None;
    }
    let mut holder = b.ty(whole);
    for &step in path {
        let member = b.module.constant_u32(step).unwrap_or(0);
        holder = b.module.types.element(holder, member)?;
    }
    let width = holder.lanes()?.width;
    let vector = match path.is_empty() {
        true => whole,
        false => b.access(whole, path.iter().copied()),
    };
    let scalar = scalar_of(b, index);
    let lanes = (0..width).map(|lane| b.module.scalar_constant(scalar, lane.into()));
    let lanes: SmallVec<[ValueId; 4]> = lanes.collect();
    let lanes = b.construct(holder.with_scalar(scalar), &lanes);
    let indices = b.splat(index, width);
    let is_chosen = b.eq(indices, lanes);
    let components = b.splat(component, width);
    let changed = b.select(is_chosen, components, vector);
    Some(match path.is_empty() {
        true => changed,
        false => b.insert(whole, changed, path.iter().copied()),
    })
}
