//! Leaves the subgroup ops of `GL_KHR_shader_subgroup`, whose broadcasts take a constant lane.
//!
//! ```text
//! %1 = subgroup_broadcast %x, %lane      =>      %1 = subgroup_shuffle %x, %lane
//! ```

use orchil_core_ir::{Builder, Builtin, Effects, Module, Op, Opcode, TypeId};
use orchil_core_transform::{Error, subgroup_polyfill};

use super::LONG_INTEGERS;
use super::shader_io::builtin_input;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_missing = |op| matches!(op, Op::SubgroupRotate | Op::QuadAll | Op::QuadAny);
    subgroup_polyfill(module, is_missing, &mut |b, builtin| {
        builtin_input(b, builtin, TypeId::U32)
    })?;
    let is_computed = |inst| !module.is_constant(module.operand(inst, 1));
    for inst in module.find_where(
        &[Opcode::SubgroupBroadcast, Opcode::QuadBroadcast],
        is_computed,
    ) {
        if module.op(inst) == Op::QuadBroadcast {
            let (within, b) = (module.operand(inst, 1), &mut Builder::before(module, inst));
            let own = builtin_input(b, Builtin::SubgroupInvocationId, TypeId::U32);
            let first = b.and(own, !3u32);
            let lane = b.or(first, within);
            module.set_operand(inst, 1, lane);
        }
        module.set_op(inst, Op::SubgroupShuffle);
    }
    refuse_long_integers(module)
}

fn refuse_long_integers(module: &Module) -> Result<(), Error> {
    if !module.may_compute_with(LONG_INTEGERS) {
        return Ok(());
    }
    let is_long = |&value: &_| {
        (module.ty(value).lanes()).is_some_and(|it| LONG_INTEGERS.contains(&it.scalar))
    };
    let mut across_lanes = module
        .find(|op| op.effects() == Effects::CONVERGENT)
        .into_iter();
    match across_lanes.find(|&inst| module.operands(inst).first().is_some_and(is_long)) {
        Some(inst) => {
            let feature = "a subgroup operation on a 64-bit integer";
            Err(Error::unsupported(feature, "only Vulkan's GLSL has those").at(module, inst))
        }
        None => Ok(()),
    }
}
