//! Chooses among HLSL's six barriers.
//!
//! ```text
//! barrier workgroup, workgroup, acquire|release|workgroup  =>  hlsl.GroupMemoryBarrierWithGroupSync
//! ```

use orchil_core_ir::{Barrier, Builder, Module, Op, Opcode, Scope, Semantics, Stage};
use orchil_core_transform::Error;

use crate::dialect::{self, Intrinsic, perform};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Barrier) {
        return Ok(());
    }
    let has_groups = module
        .entry_points()
        .filter_map(|f| module[f].stage())
        .any(Stage::has_workgroups);
    for inst in module.find_codes(&[Opcode::Barrier]) {
        if let Op::Barrier(barrier) = module.op(inst)
            && let Some(intrinsic) = choose(barrier, has_groups)
        {
            perform(&mut Builder::before(module, inst), intrinsic, &[]);
        }
        module.destroy(inst);
    }
    Ok(())
}

/// The lanes of a wave run in lockstep, so a subgroup barrier needs no wait.
fn choose(barrier: Barrier, has_groups: bool) -> Option<&'static Intrinsic> {
    let waits = has_groups && barrier.execution >= Scope::Workgroup;
    let orders_group = has_groups && barrier.semantics.contains(Semantics::WORKGROUP);
    let orders_device = barrier
        .semantics
        .intersects(Semantics::BUFFER | Semantics::IMAGE);
    Some(match (waits, orders_group, orders_device) {
        (true, _, false) => &dialect::GROUP_MEMORY_BARRIER_SYNC,
        (true, false, true) => &dialect::DEVICE_MEMORY_BARRIER_SYNC,
        (true, true, true) => &dialect::ALL_MEMORY_BARRIER_SYNC,
        (false, true, false) => &dialect::GROUP_MEMORY_BARRIER,
        (false, false, true) => &dialect::DEVICE_MEMORY_BARRIER,
        (false, true, true) => &dialect::ALL_MEMORY_BARRIER,
        (false, false, false) => return None,
    })
}
