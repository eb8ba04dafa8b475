//! Turns barriers into WGSL's, each of which orders one kind of memory and makes the workgroup wait.
//!
//! ```text
//! barrier<invocation, device, buffer>            barrier<workgroup, workgroup, buffer>
//! barrier<workgroup, workgroup, workgroup>  =>   barrier<workgroup, workgroup, workgroup>
//! ```
//!
//! WGSL has no barrier that does not wait, and none for a subgroup, so those wait for the workgroup
//! too. Nothing orders memory between workgroups.

use orchil_core_ir::{
    AddressSpace, Barrier, Builder, ImageUsage, InstId, Module, Op, Opcode, Scope, Semantics, Stage,
};
use orchil_core_transform::{self as shared, Error};

use super::check_source::stage;

const ORDERING: Semantics = Semantics::ACQUIRE.union(Semantics::RELEASE);

/// Stores the initial values of workgroup variables. WebGPU clears that memory, so zeros need no code.
pub(super) fn initialize_workgroup(module: &mut Module) -> Result<(), Error> {
    let vars = module.module_vars_in(AddressSpace::Workgroup);
    for inst in vars.filter_map(|var| module.def(var)).collect::<Vec<_>>() {
        if module.operands(inst).iter().any(|&it| module.is_zero(it)) {
            module.set_operands(inst, &[]);
        }
    }
    shared::initialize_workgroup(module)
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has_any(&[Opcode::Barrier, Opcode::Atomic]) {
        return Ok(());
    }
    let shared = shared_memory(module);
    for inst in module.find_codes(&[Opcode::Atomic]) {
        if let Op::Atomic(atomic) = module.op(inst)
            && atomic.semantics.intersects(ORDERING)
            && atomic.semantics.intersects(shared)
        {
            let feature = "an atomic operation that orders other accesses";
            let advice = "WGSL's atomics are relaxed, so order them with a control barrier";
            return Err(Error::unsupported(feature, advice).at(module, inst));
        }
    }
    for last in module.find_codes(&[Opcode::Barrier]) {
        if module.is_alive(last) && as_barrier(module, module.next_inst(last)).is_none() {
            raise_run(module, last, shared).map_err(|error| error.at(module, last))?;
        }
    }
    Ok(())
}

fn as_barrier(module: &Module, inst: Option<InstId>) -> Option<Barrier> {
    match module.op(inst?) {
        Op::Barrier(barrier) => Some(barrier),
        _ => None,
    }
}

/// The kinds of memory through which this shader's invocations can tell each other anything.
fn shared_memory(module: &Module) -> Semantics {
    let kind = |var| {
        let pointer = module.pointer(var)?;
        let image = module.types.as_image(pointer.pointee);
        Some(match pointer.space {
            AddressSpace::Workgroup => Semantics::WORKGROUP,
            AddressSpace::Storage if pointer.access.can_write() => Semantics::BUFFER,
            _ if image?.usage == ImageUsage::ReadWrite => Semantics::IMAGE,
            _ => return None,
        })
    };
    module.module_vars().filter_map(kind).collect()
}

/// Replaces the adjacent barriers that end with `last`.
fn raise_run(module: &mut Module, last: InstId, shared: Semantics) -> Result<(), Error> {
    let run = std::iter::successors(Some(last), |&inst| module.previous_inst(inst));
    let run: Vec<_> = (run.map_while(|it| Some((it, as_barrier(module, Some(it))?)))).collect();
    let waits = run.iter().any(|(_, it)| it.execution >= Scope::Workgroup);
    let mut ordered = Semantics::empty();
    for (_, barrier) in run.iter().filter(|(_, it)| it.memory > Scope::Invocation) {
        let own = barrier.semantics & shared;
        let is_global =
            barrier.memory > Scope::Workgroup && !(own - Semantics::WORKGROUP).is_empty();
        if !own.is_empty() && (stage(module) != Some(Stage::Compute) || (is_global && !waits)) {
            return Err(Error::unsupported(
                "a memory barrier that reaches beyond a workgroup",
                "WebGPU orders such accesses only between dispatches and passes",
            ));
        }
        ordered |= own;
    }
    if waits && ordered.is_empty() {
        ordered = Semantics::WORKGROUP;
    }
    for memory in ordered.iter() {
        let barrier = Barrier {
            semantics: ORDERING | memory,
            ..Barrier::WORKGROUP
        };
        Builder::replacing(module, last).effect(Op::Barrier(barrier), &[]);
    }
    run.into_iter().for_each(|(inst, _)| module.destroy(inst));
    Ok(())
}
