//! Does in unsigned arithmetic what may overflow, for compilers that take signed overflow as
//! impossible.
//!
//! ```text
//! %c:i32 = add %a, %b      =>      %c:i32 = bitcast (add (bitcast %a), (bitcast %b))
//! ```
//!
//! An op stays signed if it has `!no_signed_wrap`, or if [`ValueRanges`] shows that its result
//! fits, as the step of a loop's counter usually does.

use orchil_core_ir::{Builder, InstFlags, InstId, Module, Op, Opcode, Scalar, TypeId};

use crate::{Error, ValueRanges, cast_integer};

/// Where a target's integers overflow, besides signed `add`, `sub`, `mul` and `neg`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OverflowRules {
    /// Shifting a negative number left, or a bit into the sign, is undefined.
    pub in_left_shifts: bool,
    /// 16-bit scalars are promoted to signed 32-bit ones, which a product of unsigned ones can
    /// overflow.
    pub in_promoted_products: bool,
}

const OPS: &[Opcode] = &[
    Opcode::Add,
    Opcode::Sub,
    Opcode::Mul,
    Opcode::Neg,
    Opcode::Shl,
];

/// Makes integer arithmetic wrap in the target as it does in the IR. It runs after every pass that
/// makes arithmetic, and after [`declare_variables`](crate::declare_variables), since it knows loop
/// counters as variables.
pub fn wrap_signed_arithmetic(module: &mut Module, rules: OverflowRules) -> Result<(), Error> {
    let candidates = module.find_where(OPS, |inst| working_type(module, inst, rules).is_some());
    if candidates.is_empty() {
        return Ok(());
    }
    let mut ranges = ValueRanges::new(module);
    let wrapped: Vec<_> = (candidates.into_iter())
        .filter(|&inst| may_overflow(module, &mut ranges, inst))
        .filter_map(|inst| Some((inst, working_type(module, inst, rules)?)))
        .collect();
    for (inst, working) in wrapped {
        let (op, ty) = (module.op(inst), module.result_ty(inst));
        let mut operands = module.operands_vec(inst);
        let b = &mut Builder::replacing(module, inst);
        for operand in &mut operands {
            *operand = cast_integer(b, working, *operand);
        }
        let result = b.op(op, &operands);
        let result = cast_integer(b, ty, result);
        module.replace_inst(inst, result);
    }
    Ok(())
}

/// The type in which an op wraps, unless its own does.
fn working_type(module: &Module, inst: InstId, rules: OverflowRules) -> Option<TypeId> {
    let ty = module.result_ty(inst);
    let scalar = ty.lanes()?.scalar;
    match (module.op(inst), ty.as_scalar()) {
        (Op::Mul, Some(Scalar::I16 | Scalar::U16)) if rules.in_promoted_products => {
            Some(TypeId::U32)
        }
        (Op::Shl, _) if !rules.in_left_shifts => None,
        _ => scalar
            .is_signed()
            .then(|| ty.with_scalar(scalar.unsigned())),
    }
}

fn may_overflow(module: &Module, ranges: &mut ValueRanges<'_>, inst: InstId) -> bool {
    let first = module.operand(inst, 0);
    let is_signed = (module.ty(first).lanes()).is_some_and(|lanes| lanes.scalar.is_signed());
    if module.op(inst) == Op::Shl && ranges.of(first).is_none_or(|it| it.least < 0) {
        return true;
    }
    let is_promised = is_signed && module.flags(inst).contains(InstFlags::NO_SIGNED_WRAP);
    !is_promised && ranges.may_overflow(inst)
}
