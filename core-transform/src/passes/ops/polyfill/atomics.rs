//! Atomic arithmetic on floats, by retrying a compare-exchange until no one has interfered.

use orchil_core_ir::{
    Atomic, AtomicOp, Builder, InstFlags, InstId, Op, Semantics, Stage, TypeId, ValueId,
};

pub(super) fn float_add(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    retry(b, inst, |op| (op == AtomicOp::Add).then_some(Op::Add))
}

pub(super) fn float_min_max(b: &mut Builder<'_>, inst: InstId) -> Option<ValueId> {
    retry(b, inst, |op| match op {
        AtomicOp::FloatMin => Some(Op::NMin),
        AtomicOp::FloatMax => Some(Op::NMax),
        _ => None,
    })
}

fn retry(
    b: &mut Builder<'_>,
    inst: InstId,
    arithmetic: fn(AtomicOp) -> Option<Op>,
) -> Option<ValueId> {
    let (Op::Atomic(atomic), &[pointer, operand]) = (b.module.op(inst), b.module.operands(inst))
    else {
        return None;
    };
    let ty = b.ty(operand);
    let scalar = ty.as_scalar().filter(|scalar| scalar.is_float())?;
    let arithmetic = arithmetic(atomic.op)?;
    let load = Op::Atomic(Atomic {
        op: AtomicOp::Load,
        semantics: Semantics::empty(),
        ..atomic
    });
    let exchange = Op::Atomic(Atomic {
        op: AtomicOp::CompareExchange,
        ..atomic
    });
    let first = b.op(load, &[pointer]);
    let access_flags = std::mem::replace(&mut b.flags, InstFlags::empty());
    let blocks = b.repeat(&[first]);
    let expected = b.named("expected", b.module.block_params(blocks.body)[0]);
    b.inside(blocks.body).effect(Op::Continue(blocks.inst), &[]);

    let mut c = b.inside(blocks.continuing);
    let wanted = c.op(arithmetic, &[expected, operand]);
    let found = c.op(exchange, &[pointer, expected, wanted]);
    c.module.set_flags(c.module.def(found)?, access_flags);
    // Bits are compared, since a NaN equals nothing and the two zeros equal each other.
    let [found_bits, expected_bits] =
        [found, expected].map(|value| c.bitcast(TypeId::of(scalar.unsigned()), value));
    let mut is_done = c.eq(found_bits, expected_bits);
    let is_fragment = |entry| c.module[entry].stage() == Some(Stage::Fragment);
    if c.module.entry_points().map(is_fragment).eq([true]) {
        // A helper invocation's atomics do nothing, so its exchange might never succeed.
        let is_helper = c.is_helper();
        is_done = c.or(is_done, is_helper);
    }
    c.effect(Op::BreakIf(blocks.inst), &[is_done, found, found]);
    Some(b.module.add_result(blocks.inst, ty))
}
