//! Declares a storage buffer read-only unless the shader writes it.
//!
//! ```text
//! %data:ptr<storage, Data> = var      =>      %data:ptr<storage, Data, read> = var
//! ```
//!
//! A vertex shader can bind no others, and WGSL takes only loads from those to be uniform. The pass
//! also refuses the writes that WebGPU would not make as Vulkan does.

use orchil_core_backend::Warning;
use orchil_core_ir::{
    Access, AddressSpace, AtomicOp, InstId, ModeFlags, Module, Op, Opcode, Stage,
};
use orchil_core_transform::{Derived, Error};

use crate::raise::entry_point;

pub(in crate::raise) fn run(module: &mut Module, warnings: &mut Vec<Warning>) -> Result<(), Error> {
    let mut first_write = module.find_codes(&[Opcode::ImageStore]).first().copied();
    for var in Vec::from_iter(module.module_vars_in(AddressSpace::Storage)) {
        let derived = Derived::of(module, var);
        let users = || derived.uses.iter().map(|user| user.inst);
        let write = users().filter(|&inst| writes(module.op(inst))).min();
        first_write = first_write.or(write);
        let access = write.map_or(Access::Read, |_| Access::ReadWrite);
        for inst in users().filter(|_| write.is_none()) {
            if matches!(module.op(inst), Op::Atomic(_)) {
                module.set_op(inst, Op::Load);
            }
        }
        if module.pointer(var).is_some_and(|it| it.access != access) {
            derived.retype(module, |types, ty| match types.as_pointer(ty) {
                Some(pointer) => types.pointer_with(pointer.space, pointer.pointee, access),
                None => ty,
            });
        }
    }
    check_writes(module, first_write, warnings)
}

fn writes(op: Op) -> bool {
    match op {
        Op::Atomic(atomic) => atomic.op != AtomicOp::Load,
        _ => op == Op::Store,
    }
}

fn check_writes(
    module: &Module,
    write: Option<InstId>,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    let Some(entry) = &module[entry_point(module)?].entry_point else {
        return Ok(());
    };
    let tests_early = entry.modes.flags.contains(ModeFlags::EARLY_FRAGMENT_TESTS);
    let (feature, advice) = match write {
        Some(_) if entry.stage == Stage::Vertex => (
            "a write to a buffer or image in a vertex shader",
            "WebGPU allows them only in fragment and compute shaders",
        ),
        Some(_) if tests_early => (
            "a write to a buffer or image after early fragment tests",
            "in WebGPU hidden fragments would write too, so test the depth in the shader",
        ),
        _ => {
            if tests_early && module.has(Opcode::Demote) {
                let message = "WebGPU has no early fragment tests, so a discarded fragment writes no depth or stencil";
                warnings.push(Warning::new("early-fragment-tests", message));
            }
            return Ok(());
        }
    };
    let error = Error::unsupported(feature, advice);
    Err(write
        .into_iter()
        .fold(error, |error, inst| error.at(module, inst)))
}
