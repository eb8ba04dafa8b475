//! Leaves the atomics that GLSL has. They order nothing, so ordering becomes barriers.
//!
//! ```text
//! %old = atomic load %p          %old = atomic or %p, 0u
//! %old = atomic sub %p, %x  =>   %old = atomic add %p, (neg %x)
//! ```
//!
//! A minimum or maximum against the signedness of its type is a loop around a compare-exchange.

use orchil_core_ir::{
    AddressSpace, Atomic, AtomicOp, Barrier, Builder, InstId, Module, Op, Opcode, Scalar, Scope,
    Semantics, TypeId, ValueId,
};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for inst in module.find_codes(&[Opcode::Atomic]) {
        if let Op::Atomic(atomic) = module.op(inst) {
            check_type(module, inst, atomic.op)?;
            order(
                &mut Builder::before(module, inst),
                atomic,
                Semantics::RELEASE,
            );
            order(
                &mut Builder::after(module, inst),
                atomic,
                Semantics::ACQUIRE,
            );
            rewrite(module, inst, atomic);
        }
    }
    Ok(())
}

fn check_type(module: &Module, inst: InstId, op: AtomicOp) -> Result<(), Error> {
    let pointer = module.operand(inst, 0);
    let is_texel = module.space(pointer) == Some(AddressSpace::Texel);
    match module.content_ty(pointer) {
        TypeId::I32 | TypeId::U32 => Ok(()),
        TypeId::F32 if is_texel && matches!(op, AtomicOp::Exchange | AtomicOp::Store) => Ok(()),
        _ => Err(refusal(module, inst)),
    }
}

/// Refuses atomics of another width, before a pass changes the types of their memory.
pub(super) fn check_widths(module: &Module) -> Result<(), Error> {
    let is_no_word = |inst| {
        let ty = module.content_ty(module.operand(inst, 0));
        !matches!(ty, TypeId::I32 | TypeId::U32 | TypeId::F32)
    };
    let found = module.find_where(&[Opcode::Atomic], is_no_word);
    found.first().map_or(Ok(()), |&it| Err(refusal(module, it)))
}

fn refusal(module: &Module, inst: InstId) -> Error {
    let ty = module.content_ty(module.operand(inst, 0));
    let feature = format!("this atomic on {}", module.type_text(ty));
    let advice = "GLSL has atomics on 32-bit integers, and on floats in storage buffers";
    Error::unsupported(feature, advice).at(module, inst)
}

fn order(b: &mut Builder<'_>, atomic: Atomic, side: Semantics) {
    if atomic.semantics.contains(side) {
        let (memory, semantics) = (atomic.scope, atomic.semantics);
        b.effect(
            Op::Barrier(Barrier {
                execution: Scope::Invocation,
                memory,
                semantics,
            }),
            &[],
        );
    }
}

fn rewrite(module: &mut Module, inst: InstId, atomic: Atomic) {
    let operands = module.operands_vec(inst);
    let (pointer, ty) = (operands[0], module.content_ty(operands[0]));
    let is_constant = module
        .pointer(pointer)
        .is_some_and(|it| !it.access.can_write());
    let with = |op| {
        Op::Atomic(Atomic {
            op,
            semantics: Semantics::empty(),
            ..atomic
        })
    };
    let b = &mut Builder::before(module, inst);
    let mut retry = |op, scalar| retry(b, with(AtomicOp::CompareExchange), op, scalar, &operands);
    let old = match (atomic.op, ty) {
        (AtomicOp::SignedMin, TypeId::U32) => retry(Op::Min, Scalar::I32),
        (AtomicOp::SignedMax, TypeId::U32) => retry(Op::Max, Scalar::I32),
        (AtomicOp::UnsignedMin, TypeId::I32) => retry(Op::Min, Scalar::U32),
        (AtomicOp::UnsignedMax, TypeId::I32) => retry(Op::Max, Scalar::U32),
        (AtomicOp::Load, _) if is_constant => b.load(pointer),
        (AtomicOp::Load, _) => {
            let zero = b.module.zero(ty);
            b.op(with(AtomicOp::Or), &[pointer, zero])
        }
        (AtomicOp::Store, _) => b.op(with(AtomicOp::Exchange), &operands),
        (AtomicOp::Sub, _) => {
            let negated = b.neg(operands[1]);
            b.op(with(AtomicOp::Add), &[pointer, negated])
        }
        _ => return,
    };
    module.replace_inst(inst, old);
}

/// Applies `op` in the type `scalar`, until no other invocation has come in between.
fn retry(
    b: &mut Builder<'_>,
    exchange: Op,
    op: Op,
    scalar: Scalar,
    operands: &[ValueId],
) -> ValueId {
    let (pointer, ty) = (operands[0], b.ty(operands[1]));
    // The continuing block sees nothing of the body, and a first guess costs only one more try.
    let guess = b.module.zero(ty);
    let blocks = b.repeat(&[guess]);
    let expected = b.named("expected", b.module.block_params(blocks.body)[0]);
    b.inside(blocks.body).effect(Op::Continue(blocks.inst), &[]);
    let mut c = b.inside(blocks.continuing);
    let compared = [expected, operands[1]].map(|value| c.bitcast(TypeId::of(scalar), value));
    let wanted = c.op(op, &compared);
    let wanted = c.bitcast(ty, wanted);
    let found = c.op(exchange, &[pointer, expected, wanted]);
    let mut is_done = c.eq(found, expected);
    if super::stage_of(c.module) == Ok(orchil_core_ir::Stage::Fragment) {
        // A helper invocation's atomics do nothing, so its exchange might never succeed.
        let helper = orchil_core_ir::Builtin::HelperInvocation;
        let is_helper = super::shader_io::builtin_input(&mut c, helper, TypeId::BOOL);
        is_done = c.or(is_done, is_helper);
    }
    c.effect(Op::BreakIf(blocks.inst), &[is_done, found, found]);
    b.module.add_result(blocks.inst, ty)
}
