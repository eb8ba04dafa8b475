//! Replaces single operations that some driver miscompiles by others with the same result.
//!
//! ```text
//! %y:f16 = tanh %x      %y:f16 = convert (tanh (convert %x))
//! ```

use orchil_core_ir::{
    AddressSpace, AtomicOp, Builder, ImageArguments, InstId, Module, Op, Opcode, Reduction, Scalar,
    ScanMode, Stage, TypeId,
};
use orchil_core_transform::Error;

use super::opaque_zero;
use crate::raise::casts::{cast, with_scalar};
use crate::raise::pointers::as_component;

/// The changes to core ops, which come before those become Metal's.
pub(in crate::raise) fn run(module: &mut Module, stage: Stage) -> Result<(), Error> {
    let takes_halves = |inst| module.types.scalar(module.result_ty(inst)) == Some(Scalar::F16);
    for inst in module.find_where(&[Opcode::Tanh, Opcode::SubgroupBroadcast], takes_halves) {
        compute_as_floats(module, inst);
    }
    for inst in module.find_codes(&[Opcode::SubgroupScan]) {
        drop_repeated_extreme(module, inst);
    }
    if stage == Stage::Fragment {
        for inst in module.find_codes(&[Opcode::Atomic]) {
            pretend_to_write_texel(module, inst);
        }
    }
    Ok(())
}

/// `tanh` of halves is wrong on AMD GPUs, and their broadcast on Intel's ninth generation.
fn compute_as_floats(module: &mut Module, inst: InstId) {
    let (op, mut operands) = (module.op(inst), module.operands_vec(inst));
    let b = &mut Builder::replacing(module, inst);
    operands[0] = with_scalar(b, operands[0], Scalar::F32);
    let floats = b.op(op, &operands);
    let halves = with_scalar(b, floats, Scalar::F16);
    module.replace_inst(inst, halves);
}

/// The minimum or maximum across lanes of another such result crashes AMD's compiler.
fn drop_repeated_extreme(module: &mut Module, inst: InstId) {
    let is_extreme = |inst| {
        matches!(module.op(inst), Op::SubgroupScan(scan) if scan.mode == ScanMode::Reduce
            && matches!(scan.reduction, Reduction::Min | Reduction::Max))
    };
    let value = module.operand(inst, 0);
    // Within one block the lanes are the same, so all of them hold the inner result.
    if let Some(inner) = module.def(value)
        && is_extreme(inst)
        && is_extreme(inner)
        && module.parent(inner) == module.parent(inst)
    {
        module.replace_inst(inst, value);
    }
}

/// Apple's GPUs lose texture atomics of a fragment shader that has no plain write after them.
fn pretend_to_write_texel(module: &mut Module, inst: InstId) {
    let pointer = module.operand(inst, 0);
    if module.space(pointer) != Some(AddressSpace::Texel)
        || matches!(module.op(inst), Op::Atomic(atomic) if atomic.op == AtomicOp::Load)
    {
        return;
    }
    let texel = module.def(module.root_of(pointer));
    let Some(&[variable, coordinate, _]) = texel.map(|it| module.operands(it)) else {
        return;
    };
    let image = module.types.as_image(module.content_ty(variable));
    let Some(image) = image.filter(|it| !it.multisampled) else {
        return;
    };
    let b = &mut Builder::after(module, inst);
    let zero = opaque_zero(b);
    let never = b.ne(zero, 0u32);
    b.when(never, |b| {
        let mut arguments = ImageArguments::new(b.load(variable), coordinate);
        arguments.texel = Some(b.module.zero(TypeId::vector(image.scalar, 4)));
        b.image(Op::ImageStore, &arguments);
    });
}

/// Intel's compiler miscompiles `booleans[i] = x`, so the whole vector is stored.
pub(in crate::raise) fn store_whole_boolean_vectors(module: &mut Module) -> Result<(), Error> {
    let types = &module.types;
    let is_booleans = |ty: TypeId| ty.width() > 1 && types.scalar(ty) == Some(Scalar::Bool);
    if !types.holds_any(&[Scalar::Bool])
        || !(types.declared_ids()).any(|ty| types.parts(ty).any(is_booleans))
    {
        return Ok(());
    }
    let stores_boolean = |inst| module.ty(module.operand(inst, 1)) == TypeId::BOOL;
    for store in module.find_where(&[Opcode::Store], stores_boolean) {
        let (pointer, value) = (module.operand(store, 0), module.operand(store, 1));
        let component = as_component(module, pointer);
        let Some(component) = component.filter(|it| !module.is_constant(it.index)) else {
            continue;
        };
        let b = &mut Builder::before(module, store);
        let vector = component.vector(b);
        let old = b.load(vector);
        let width = b.ty(old).width();
        let lanes = [0u32, 1, 2, 3].map(|lane| b.value(lane));
        let lanes = b.construct(TypeId::vector(Scalar::U32, width), &lanes[..width.into()]);
        let index = cast(b, TypeId::U32, component.index);
        let (indices, values) = (b.splat(index, width), b.splat(value, width));
        let is_chosen = b.eq(indices, lanes);
        let new = b.select(is_chosen, values, old);
        module.set_operands(store, &[vector, new]);
    }
    Ok(())
}

/// Hides each unsigned dividend from an optimization that goes wrong on Apple's GPUs.
pub(in crate::raise) fn hide_dividends(module: &mut Module) -> Result<(), Error> {
    let is_unsigned = |inst| module.types.scalar(module.result_ty(inst)) == Some(Scalar::U32);
    for inst in module.find_where(&[Opcode::Div, Opcode::Rem], is_unsigned) {
        let dividend = module.operand(inst, 0);
        let b = &mut Builder::before(module, inst);
        let zero = opaque_zero(b);
        let zeros = b.splat(zero, b.ty(dividend).width());
        let hidden = b.add(dividend, zeros);
        module.set_operand(inst, 0, hidden);
    }
    Ok(())
}
