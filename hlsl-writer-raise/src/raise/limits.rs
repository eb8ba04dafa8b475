//! Refuses what no shader model can express, and what passes a limit of Direct3D.

use orchil_core_ir::{
    AddressSpace, Attributes, Blame, Effects, EntryPoint, ImageUsage, InstId, Module, Op, Opcode,
    Scalar, Stage, ValueId,
};
use orchil_core_transform::Error;

use crate::ShaderModel;
use crate::dialect::{RegisterClass, core_function, register_class};

const MAX_SHARED_BYTES: u64 = 32 * 1024;
const MAX_THREADS: u64 = 1024;
const MAX_THREADS_ALONG_Z: u64 = 64;
const MAX_MESH_THREADS: u64 = 128;

pub(super) fn run(module: &Module, model: ShaderModel) -> Result<(), Error> {
    for entry in module
        .entry_points()
        .filter_map(|id| module[id].entry_point.as_deref())
    {
        workgroup_size(entry)?;
        if entry.stage == Stage::Fragment
            && (model == ShaderModel::V5_0 || entry.modes.interlock.is_some())
        {
            module
                .module_vars()
                .try_for_each(|var| view(module, entry, var, model).at(module, var))?;
        }
    }
    shared_memory(module)?;
    if let Some(&clock) = module.find_codes(&[Opcode::ReadClock]).first() {
        return Err(
            Error::unsupported("reading a clock", "HLSL has none; use timestamp queries")
                .at(module, clock),
        );
    }
    if module.may_compute_with(&[Scalar::F64]) {
        module
            .live_insts()
            .try_for_each(|inst| double_operation(module, inst).at(module, inst))?;
    }
    Ok(())
}

fn workgroup_size(entry: &EntryPoint) -> Result<(), Error> {
    let Some(size) = entry.modes.workgroup_size else {
        return Ok(());
    };
    let [x, y, z] = size.map(|extent| u64::from(extent.fixed().unwrap_or(1)));
    let (most, deepest) = match entry.stage {
        Stage::Compute => (MAX_THREADS, MAX_THREADS_ALONG_Z),
        _ => (MAX_MESH_THREADS, MAX_MESH_THREADS),
    };
    if (x * y).saturating_mul(z) <= most && z <= deepest {
        return Ok(());
    }
    Err(Error::unsupported(
        format!("a workgroup of {x} x {y} x {z}"),
        format!("Direct3D runs at most {most} threads in this stage, and {deepest} along z"),
    ))
}

fn shared_memory(module: &Module) -> Result<(), Error> {
    let shared = || module.module_vars_in(AddressSpace::Workgroup);
    // An 8-bit integer is held in four bytes.
    let bytes_of = |ty| match module.types.align(ty) {
        1 => module.types.size(ty) * 4,
        _ => module.types.size(ty),
    };
    let size = |&var: &ValueId| bytes_of(module.content_ty(var));
    let bytes: u64 = shared().map(|var| size(&var)).sum();
    match shared().max_by_key(size) {
        Some(largest) if bytes > MAX_SHARED_BYTES => Err(Error::unsupported(
            format!("workgroup memory of {bytes} bytes"),
            format!("Direct3D has {MAX_SHARED_BYTES}"),
        )
        .at(module, largest)),
        _ => Ok(()),
    }
}

/// One more than the highest location among outputs.
fn render_targets(outputs: &Attributes) -> u32 {
    let own = outputs
        .location
        .map_or(0, |location| location.saturating_add(1));
    outputs
        .members
        .iter()
        .map(render_targets)
        .fold(own, u32::max)
}

/// Checks an unordered access view of a fragment shader.
fn view(
    module: &Module,
    entry: &EntryPoint,
    var: ValueId,
    model: ShaderModel,
) -> Result<(), Error> {
    if register_class(module, var) != Some(RegisterClass::UnorderedAccess) {
        return Ok(());
    }
    let image = module
        .pointer(var)
        .and_then(|p| module.types.as_image(module.types.innermost(p.pointee)));
    let has_samples =
        image.is_some_and(|image| image.multisampled && image.usage != ImageUsage::Sampled);
    if has_samples && entry.modes.interlock.is_some() {
        return Err(Error::unsupported(
            "a multisampled storage image in a shader with an interlock",
            "HLSL has no rasterizer-ordered view of one",
        ));
    }
    let targets = render_targets(&entry.output);
    match module.attributes(var).binding {
        Some(place) if model == ShaderModel::V5_0 && place.binding < targets => {
            Err(Error::Option(format!(
                "`{}` is at register u{}, but in shader model 5.0 the {targets} render target(s) take the \
             first u registers: shift those by {targets}, or use a later model",
                module.name(var).map_or("a storage resource", |name| name),
                place.binding,
            )))
        }
        _ => Ok(()),
    }
}

/// HLSL compilers would round a double to a float in most functions, with only a warning.
fn double_operation(module: &Module, inst: InstId) -> Result<(), Error> {
    let op = module.op(inst);
    let first = module.operands(inst).first();
    if first.and_then(|&value| module.types.scalar(module.ty(value))) != Some(Scalar::F64) {
        return Ok(());
    }
    let takes_doubles = match op {
        Op::Abs | Op::Min | Op::Max | Op::NMin | Op::NMax | Op::Clamp | Op::NClamp => true,
        Op::Fma | Op::Transpose => true,
        Op::Dpdx(_) | Op::Dpdy(_) | Op::Fwidth(_) | Op::Rem | Op::MatMul => false,
        _ => op.effects().contains(Effects::CONVERGENT) || core_function(op).is_none(),
    };
    match takes_doubles {
        true => Ok(()),
        false => Err(Error::unsupported(
            format!("`{}` on 64-bit floats", op.name()),
            "HLSL computes it only in 32 bits; convert the operands to that",
        )),
    }
}
