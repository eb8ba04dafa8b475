//! Does in unsigned arithmetic what wraps in the source, since signed overflow is undefined in Metal.
//!
//! ```text
//! %c:i32 = add %a, %b      %c:i32 = bitcast (add (bitcast %a), (bitcast %b))
//! ```
//!
//! C++ also promotes 16-bit scalars to `int`, which their product can overflow.

use orchil_core_ir::{Builder, InstId, Module, Op, Opcode, TypeId};
use orchil_core_transform::Error;

use super::casts::cast;
use super::loop_counters::is_bounded_step;

const OPS: &[Opcode] = &[
    Opcode::Add,
    Opcode::Sub,
    Opcode::Mul,
    Opcode::Neg,
    Opcode::Shl,
    Opcode::Shr,
];

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for inst in module.find_codes(OPS) {
        let ty = module.ty(module.operand(inst, 0));
        let Some(scalar) = module.types.scalar(ty).filter(|it| it.is_integer()) else {
            continue;
        };
        let op = module.op(inst);
        let working = match op {
            Op::Shr => ty,
            _ if scalar.is_signed() && is_bounded_step(module, inst) => ty,
            Op::Mul if ty.width() == 1 && scalar.bits() == 16 => TypeId::U32,
            _ => ty.with_scalar(scalar.unsigned()),
        };
        compute_in(&mut Builder::replacing(module, inst), inst, working);
    }
    Ok(())
}

fn compute_in(b: &mut Builder<'_>, inst: InstId, working: TypeId) {
    let (op, mut operands) = (b.module.op(inst), b.module.operands_vec(inst));
    let ty = b.ty(operands[0]);
    if working == ty {
        // The operands of a vector shift must have one type.
        if matches!(op, Op::Shl | Op::Shr) && ty.width() > 1 {
            let count = cast(b, ty, operands[1]);
            b.module.set_operand(inst, 1, count);
        }
        return;
    }
    for operand in &mut operands {
        *operand = cast(b, working, *operand);
    }
    let result = b.op(op, &operands);
    let result = cast(b, ty, result);
    b.module.replace_inst(inst, result);
}
