//! Rewrites the ops that GLSL has only for some operands, or only in some versions.
//!
//! ```text
//! %1:vec2<bool> = and %a, %b      =>     %1:vec2<bool> = construct (and %a.x, %b.x), (and %a.y, %b.y)
//! %2:f32 = dpdx<coarse> %x               %2:f32 = dpdx<default> %x
//! ```

use orchil_core_ir::{
    Builder, InstFlags, InstId, Module, Op, Opcode, Precision, Scalar, TypeId, ValueId,
};
use orchil_core_transform::{Error, clamp_indices, has_excess_index};
use smallvec::SmallVec;

use super::LONG_INTEGERS;
use crate::dialect::features::{DERIVATIVE_CONTROL, INTEGER_MIX, PRECISE};
use crate::{Version, Warning};

pub(super) fn run(
    module: &mut Module,
    version: Version,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    for inst in module.find_codes(&[Opcode::OrderedNe]) {
        ordered_ne(module, inst);
    }
    let is_for_scalars = |inst| {
        let chooses = module.op(inst) == Op::Select;
        module.ty(module.operand(inst, 0)).width() > 1
            && module
                .result_ty(inst)
                .lanes()
                .is_some_and(|lanes| match chooses {
                    true => !lanes.scalar.is_float() && !version.has(&INTEGER_MIX),
                    false => lanes.scalar == Scalar::Bool,
                })
    };
    for inst in module.find_where(&[Opcode::And, Opcode::Or, Opcode::Select], is_for_scalars) {
        per_component(module, inst);
    }
    if !version.has(&DERIVATIVE_CONTROL) {
        allow_fine_derivatives(module);
    }
    if module.may_compute_with(LONG_INTEGERS) {
        narrow_indices(module);
    }
    let indexers = [Opcode::Access, Opcode::Insert];
    for inst in module.find_where(&indexers, |inst| has_excess_index(module, inst)) {
        clamp_indices(module, inst);
    }
    if !version.has(&PRECISE) {
        let precise = module.find_flagged(InstFlags::PRECISE);
        warnings.extend(precise.first().map(|_| Warning::NoPrecise));
        for inst in precise {
            module.set_flags(inst, module.flags(inst) - InstFlags::PRECISE);
        }
    }
    Ok(())
}

/// Mesa folds the shared polyfill, `a < b || a > b`, to `a != b`, which holds for a NaN.
fn ordered_ne(module: &mut Module, inst: InstId) {
    let operands = module.operands_vec(inst);
    let b = &mut Builder::replacing(module, inst);
    let mut differ = b.op(Op::Ne, &operands);
    for &operand in &operands {
        let known = b.module.constant_value(operand).and_then(|it| it.lanes());
        if known.is_none_or(|it| it.indices().any(|lane| it.float(lane).is_nan())) {
            let is_nan = b.is_nan(operand);
            let is_number = b.not(is_nan);
            differ = b.op(Op::And, &[differ, is_number]);
        }
    }
    module.replace_inst(inst, differ);
}

fn per_component(module: &mut Module, inst: InstId) {
    let (op, operands, ty) = (
        module.op(inst),
        module.operands_vec(inst),
        module.result_ty(inst),
    );
    let b = &mut Builder::replacing(module, inst);
    let component = |lane: u8| {
        let scalars = operands
            .iter()
            .map(|&it| orchil_core_transform::part_of(b, it, &[lane.into()]));
        let scalars: SmallVec<[ValueId; 3]> = scalars.collect();
        b.op(op, &scalars)
    };
    let components: SmallVec<[ValueId; 4]> = (0..ty.width()).map(component).collect();
    let vector = b.construct(ty, &components);
    module.replace_inst(inst, vector);
}

/// A coarse derivative may be as fine as the device likes.
fn allow_fine_derivatives(module: &mut Module) {
    for inst in module.find_codes(&[Opcode::Dpdx, Opcode::Dpdy, Opcode::Fwidth]) {
        let plain = match module.op(inst) {
            Op::Dpdx(Precision::Coarse) => Op::Dpdx,
            Op::Dpdy(Precision::Coarse) => Op::Dpdy,
            Op::Fwidth(Precision::Coarse) => Op::Fwidth,
            _ => continue,
        };
        module.set_op(inst, plain(Precision::Default));
    }
}

/// Indices and the counts of shifts have 32 bits.
fn narrow_indices(module: &mut Module) {
    for inst in module.find_codes(&[Opcode::Access, Opcode::Insert, Opcode::Shl, Opcode::Shr]) {
        let first = if module.op(inst) == Op::Insert { 2 } else { 1 };
        for position in first..module.operands(inst).len() {
            let index = module.operand(inst, position);
            if module
                .ty(index)
                .lanes()
                .is_some_and(|lanes| lanes.scalar.bits() == 64)
            {
                let ty = module.ty(index).with_scalar(Scalar::U32);
                let narrow = match module.constant_bits(index) {
                    Some(bits) => module.splat_bits(TypeId::U32, bits),
                    None => Builder::before(module, inst).convert(ty, index),
                };
                module.set_operand(inst, position, narrow);
            }
        }
    }
}
