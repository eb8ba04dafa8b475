//! Puts constants where HLSL can spell them.
//!
//! An array or struct can be written only in a declaration, so it gets one at module scope. An
//! `int` literal takes its type from its neighbours, so where it has none it is given one. An index
//! that is out of range is an error, even in code that never runs, so it is clamped.
//!
//! ```text
//!                                       %table = let array<f32, 2>(1.0f, 2.0f)
//! access array<f32, 2>(1.0f, 2.0f), %i  =>  access %table, %i
//! shl 1i, %n                            =>  shl (convert 1i), %n
//! ```

use orchil_core_ir::{Builder, Class, InstId, Module, Op, Position, Scalar, TypeId, Use, ValueId};
use orchil_core_transform::{Error, clamp_indices, has_excess_index};

use crate::dialect::{BUFFER_MAX, BUFFER_MIN, core_function};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let (mut aggregates, mut typeless, mut excessive) = (Vec::new(), Vec::new(), Vec::new());
    for &constant in module.constants() {
        let ty = module.ty(constant);
        if !ty.is_predeclared() {
            aggregates.push(constant);
        }
        // An index of zero is always in range.
        let may_exceed = Class::INTEGER.matches(ty, 1) && !module.is_zero(constant);
        if !may_exceed && !is_typeless(ty) {
            continue;
        }
        for Use { inst, .. } in module.uses(constant) {
            match module.op(inst) {
                Op::Access | Op::Insert if may_exceed && has_excess_index(module, inst) => {
                    excessive.push(inst)
                }
                Op::Access | Op::Insert => {}
                _ if is_typeless(ty) => {
                    typeless.extend(typeless_operand(module, inst).map(|at| (inst, at)))
                }
                _ => {}
            }
        }
    }
    (excessive.into_iter()).for_each(|inst| clamp_indices(module, inst));
    typeless.sort_unstable();
    typeless.dedup();
    for (inst, position) in typeless {
        let literal = module.operand(inst, position);
        let ty = module.ty(literal);
        let typed = Builder::before(module, inst).typed(Op::Convert, ty, &[literal]);
        module.set_operand(inst, position, typed);
    }

    aggregates
        .into_iter()
        .for_each(|constant| declare(module, constant));
    Ok(())
}

/// Whether literals of this type are bare numbers. A signed byte lives in an `int`.
fn is_typeless(ty: TypeId) -> bool {
    ty == TypeId::I32 || ty == TypeId::of(Scalar::I8)
}

fn declare(module: &mut Module, constant: ValueId) {
    let is_zero = module.is_zero(constant);
    let mut users = module.uses_vec(constant);
    users.retain(|used| match module.op(used.inst) {
        Op::Var | Op::Let | Op::Construct => false,
        // A zero is a cast, which is an expression, but DXC cannot index one.
        op => !is_zero || op == Op::Access,
    });
    if users.is_empty() {
        return;
    }
    let is_array = module.types.as_array(module.ty(constant)).is_some();
    let mut b = Builder::new(module, Position::Start(module.root()));
    let declared = b.copy(constant);
    b.named(if is_array { "table" } else { "constant" }, declared);
    for used in users {
        module.set_operand(used.inst, used.index, declared);
    }
}

/// The first of the operands that decide an instruction's type, if they are all `int` literals.
fn typeless_operand(module: &Module, inst: InstId) -> Option<usize> {
    let operands = module.operands(inst);
    let deciding = match module.op(inst) {
        Op::Select => 1..3,
        Op::Shl | Op::Shr => 0..1,
        Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::And | Op::Or | Op::Xor => 0..2,
        // The value's type picks the signed or the unsigned atomic.
        op if op == BUFFER_MIN.op() || op == BUFFER_MAX.op() => 2..3,
        Op::Neg | Op::Not | Op::Bitcast | Op::Dialect(_) => 0..operands.len().min(1),
        op if core_function(op).is_some() => 0..operands.len(),
        _ => return None,
    };
    let is_literal = |&value: &ValueId| module.is_constant(value) && is_typeless(module.ty(value));
    let first = deciding.clone().next()?;
    operands[deciding].iter().all(is_literal).then_some(first)
}
