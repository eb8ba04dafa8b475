//! Turns barriers into Metal's, and the ordering of atomics into fences around them.
//!
//! ```text
//! barrier<invocation, workgroup, buffer>
//! barrier<workgroup, workgroup, workgroup>      msl.threadgroup_barrier (buffer | workgroup)
//! ```
//!
//! A memory barrier joins an adjacent control barrier if there is one. From MSL 3.2 on, any other is
//! a fence, and fences around a control barrier order memory for those who do not wait at it.
//!
//! Earlier versions have no fence that does not also wait, and order nothing beyond a threadgroup.
//! There a memory barrier waits for the smallest group that Metal knows, the SIMD-group, and one
//! that can only be meant for other threadgroups is refused.

use orchil_core_ir::{
    AddressSpace, Barrier, Blame, Builder, DialectOp, InstId, Module, Op, Opcode, Scope, Semantics,
    Stage,
};
use orchil_core_transform::Error;

use super::needs::Needs;
use crate::dialect::{self as msl, COHERENCE};

/// The memory that all threads of the device can reach.
const DEVICE_MEMORY: Semantics = Semantics::BUFFER.union(Semantics::IMAGE);
const MEMORY: Semantics = DEVICE_MEMORY.union(Semantics::WORKGROUP);

pub(super) fn run(module: &mut Module, needs: &mut Needs) -> Result<(), Error> {
    if !module.has_any(&[Opcode::Barrier, Opcode::Atomic]) {
        return Ok(());
    }
    let stage = module
        .entry_points()
        .find_map(|entry| module[entry].stage());
    let has_payload = module
        .module_vars_in(AddressSpace::TaskPayload)
        .next()
        .is_some();
    let mut raiser = Raiser {
        needs,
        has_threadgroups: matches!(stage, Some(Stage::Compute | Stage::Task | Stage::Mesh)),
        writes_payload: stage == Some(Stage::Task) && has_payload,
    };

    for inst in module.find_codes(&[Opcode::Barrier]) {
        join_previous(module, inst);
    }
    for inst in module.find_codes(&[Opcode::Barrier, Opcode::Atomic]) {
        match module.op(inst) {
            Op::Barrier(barrier) => {
                raiser
                    .barrier(&mut Builder::before(module, inst), barrier)
                    .at(module, inst)?;
                module.destroy(inst);
            }
            Op::Atomic(atomic) => {
                let (scope, semantics) = (atomic.scope, atomic.semantics);
                if semantics.contains(Semantics::RELEASE) {
                    raiser.fence(&mut Builder::before(module, inst), scope, semantics);
                }
                if semantics.contains(Semantics::ACQUIRE) {
                    raiser.fence(&mut Builder::after(module, inst), scope, semantics);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Makes a barrier also do the work of one that directly precedes it.
fn join_previous(module: &mut Module, inst: InstId) {
    if let Some(previous) = module.previous_inst(inst)
        && let (Op::Barrier(first), Op::Barrier(second)) = (module.op(previous), module.op(inst))
    {
        let reach = |it: Barrier| reach(it.memory, it.semantics);
        let joined = Barrier {
            execution: first.execution.max(second.execution),
            memory: reach(first).max(reach(second)),
            semantics: first.semantics | second.semantics,
        };
        module.set_op(inst, Op::Barrier(joined));
        module.destroy(previous);
    }
}

/// Narrows a scope to the threads that can access the ordered memory at all.
fn reach(scope: Scope, semantics: Semantics) -> Scope {
    if semantics.intersects(DEVICE_MEMORY) {
        scope
    } else if semantics.intersects(Semantics::WORKGROUP) {
        scope.min(Scope::Workgroup)
    } else {
        Scope::Invocation
    }
}

struct Raiser<'n> {
    needs: &'n mut Needs,
    has_threadgroups: bool,
    /// SPIR-V orders a payload along with workgroup memory, and Metal has a flag for it.
    writes_payload: bool,
}

impl Raiser<'_> {
    fn barrier(&mut self, b: &mut Builder<'_>, barrier: Barrier) -> Result<(), Error> {
        let Barrier {
            memory, semantics, ..
        } = barrier;
        let (wait, group) = match barrier.execution {
            Scope::Invocation => {
                self.fence(b, memory, semantics);
                return Ok(());
            }
            Scope::Subgroup => (&msl::SIMDGROUP_BARRIER, Scope::Subgroup),
            _ => (&msl::THREADGROUP_BARRIER, Scope::Workgroup),
        };
        if !self.has_threadgroups {
            return Err(Error::unsupported(
                "a control barrier outside a compute shader",
                "Metal has them only in kernels, and in object and mesh functions",
            ));
        }
        let is_fenced = reach(memory, semantics) > group && self.needs.has(COHERENCE);
        if is_fenced {
            self.fence(b, memory, semantics);
        }
        self.emit(b, wait, semantics);
        if is_fenced {
            self.fence(b, memory, semantics);
        }
        Ok(())
    }

    fn fence(&mut self, b: &mut Builder<'_>, scope: Scope, mut semantics: Semantics) {
        if !self.has_threadgroups {
            semantics -= Semantics::WORKGROUP;
        }
        let reach = reach(scope, semantics);
        let op = match reach {
            Scope::Invocation => return,
            _ if !self.needs.has(COHERENCE) => &msl::SIMDGROUP_BARRIER,
            Scope::Subgroup => &msl::SIMDGROUP_FENCE,
            Scope::Workgroup => &msl::THREADGROUP_FENCE,
            _ => &msl::DEVICE_FENCE,
        };
        let fence = self.emit(b, op, semantics);
        if !self.has_threadgroups {
            let feature = "a memory barrier or an ordered atomic outside a compute shader";
            self.needs.note(COHERENCE, feature, fence);
        } else if reach > Scope::Workgroup {
            let feature = "a memory barrier or an ordered atomic of device scope";
            self.needs.note(COHERENCE, feature, fence);
        }
    }

    fn emit(&self, b: &mut Builder<'_>, op: &'static DialectOp, semantics: Semantics) -> InstId {
        let mut memory = semantics & MEMORY;
        let orders_payload = self.writes_payload && memory.contains(Semantics::WORKGROUP);
        memory.set(Semantics::OUTPUT, orders_payload);
        let flags = b.value(u32::from(memory.bits()));
        b.effect(Op::Dialect(op), &[flags])
    }
}
