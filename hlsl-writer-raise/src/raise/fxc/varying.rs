//! What FXC takes to differ between the threads of a group.

use orchil_core_ir::{
    AddressSpace, Builtin, Effects, InstId, Module, Op, Stage, ValueId, ValueKind,
};
use orchil_core_transform::Uniformity;

use crate::dialect::{RegisterClass, register_class};

/// FXC's view of a compute shader, if that is the stage. A thread's ids vary, and so does whatever
/// comes from an atomic or a UAV. Group-shared memory varies only with its address.
pub(super) fn analyze(module: &Module) -> Option<Uniformity> {
    let is_source = |value| match module.def(value) {
        Some(inst) => match module.op(inst) {
            Op::Atomic(_) => true,
            Op::Access => reads_thread_id(module, inst),
            _ => uav_read_by(module, inst).is_some(),
        },
        None => false,
    };
    has_stage(module, Stage::Compute).then(|| Uniformity::new(module, is_source))
}

pub(super) fn has_stage(module: &Module, stage: Stage) -> bool {
    (module.entry_points()).any(|entry| module[entry].stage() == Some(stage))
}

/// Whether an access takes an id that differs within the group from the struct of inputs.
fn reads_thread_id(module: &Module, access: InstId) -> bool {
    let &[inputs, member, ..] = module.operands(access) else {
        return false;
    };
    let ValueKind::Param(_) = module.kind(inputs) else {
        return false;
    };
    let members = &module.attributes(inputs).members;
    let member = (module.constant_u32(member)).and_then(|index| members.get(index as usize));
    match member.and_then(|attributes| attributes.builtin) {
        Some(Builtin::LocalInvocationId | Builtin::LocalInvocationIndex) => !is_alone(module),
        builtin => builtin == Some(Builtin::GlobalInvocationId),
    }
}

/// Whether the group has one thread.
pub(super) fn is_alone(module: &Module) -> bool {
    let mut sizes = (module.entry_points())
        .filter_map(|entry| module[entry].entry_point.as_ref()?.modes.workgroup_size);
    sizes.all(|size| size.iter().all(|side| side.fixed() == Some(1)))
}

/// The UAV whose content an instruction reads.
pub(super) fn uav_read_by(module: &Module, inst: InstId) -> Option<ValueId> {
    let reads = module.op(inst).effects().contains(Effects::READS)
        && matches!(module.op(inst), Op::Load | Op::ImageLoad(_) | Op::Atomic(_))
        && module.types.is_data(module.result_ty(inst));
    uav_behind(module, *module.operands(inst).first().filter(|_| reads)?)
}

/// The UAV that a pointer or an image leads back to.
pub(super) fn uav_behind(module: &Module, mut value: ValueId) -> Option<ValueId> {
    while let Some(def) = module.def(value)
        && matches!(
            module.op(def),
            Op::Access | Op::Let | Op::Load | Op::TexelPointer
        )
    {
        value = module.operand(def, 0);
    }
    (register_class(module, value) == Some(RegisterClass::UnorderedAccess)).then_some(value)
}

/// Whether all threads store to one place at once, with values that may differ.
pub(super) fn is_race(module: &Module, uniformity: &Uniformity, store: InstId) -> bool {
    let Some((&value, place)) = module.operands(store).split_last() else {
        return false;
    };
    let is_uniform = |&value: &ValueId| uniformity.value_source(value).is_none();
    !is_alone(module)
        && !is_uniform(&value)
        && place.iter().all(is_uniform)
        && uniformity.control_source(store).is_none()
}

pub(super) fn is_shared(module: &Module, pointer: ValueId) -> bool {
    module.space(pointer) == Some(AddressSpace::Workgroup)
}
