//! Keeps 8-bit integers in range, since HLSL has none and they are printed as `int` and `uint`.
//!
//! What is added changes nothing in the IR's own meaning, and the conversions print as nothing.
//!
//! ```text
//! %sum:u8 = add %a, %b            =>    %1:u8 = add %a, %b
//!                                       %sum:u8 = convert (and (convert %1), 255u)
//! ```

use orchil_core_ir::{Builder, InstId, Module, Op, Scalar};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.may_compute_with(&[Scalar::I8, Scalar::U8]) {
        return Ok(());
    }
    let may_overflow = |&inst: &InstId| {
        let lanes = module.result_ty(inst).lanes();
        lanes.is_some_and(|lanes| lanes.scalar.bits() == 8)
            && matches!(
                module.op(inst),
                Op::Add
                    | Op::Sub
                    | Op::Mul
                    | Op::Neg
                    | Op::Not
                    | Op::Shl
                    | Op::Abs
                    | Op::Dot
                    | Op::Convert
                    | Op::Bitcast
                    | Op::Dialect(_)
            )
    };
    for inst in module.live_insts().filter(may_overflow).collect::<Vec<_>>() {
        wrap(module, inst);
    }
    Ok(())
}

fn wrap(module: &mut Module, inst: InstId) -> Option<()> {
    let ty = module.ty(module.result(inst)?);
    let (op, operands) = (module.op(inst), module.operands_vec(inst));
    let b = &mut Builder::replacing(module, inst);
    let raw = b.typed(op, ty, &operands);
    let wrapped = if ty.lanes()?.scalar.is_signed() {
        let wide = b.convert(ty.with_scalar(Scalar::I32), raw);
        let unused = b.splat(24, ty.width());
        let raised = b.shl(wide, unused);
        b.shr(raised, unused)
    } else {
        let wide = b.convert(ty.with_scalar(Scalar::U32), raw);
        let mask = b.splat(0xFFu32, ty.width());
        b.and(wide, mask)
    };
    let narrow = b.convert(ty, wrapped);
    module.replace_inst(inst, narrow);
    Some(())
}
