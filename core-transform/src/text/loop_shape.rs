//! Recognises which of C's loops a `loop` is.

use orchil_core_ir::{BlockId, InstId, Op, ValueId};

use super::Code;

/// A condition under which a loop goes on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub(super) value: ValueId,
    /// What `value` must be.
    pub(super) holds: bool,
}

/// Where the continuing block is printed.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// It does nothing.
    Absent,
    /// It only assigns: the third clause of `for`.
    Clause,
    /// It only tests: `do … while`.
    Test(Test),
    /// After the body, which never continues early.
    Tail,
    /// Before the body, skipped the first time, so that `continue` reaches it.
    Gated,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LoopShape {
    /// The test that the body starts with, if the loop's head can make it.
    pub(super) test: Option<Test>,
    /// The body's first statement after that test.
    pub(super) first: Option<InstId>,
    pub(super) step: Step,
}

impl LoopShape {
    pub(super) fn of(code: &Code<'_>, inst: InstId) -> Self {
        let blocks = code.module.blocks(inst);
        let step = step(code, inst, blocks[0], blocks[1]);
        let first = code.first_statement(blocks[0]);
        let test = first
            .filter(|_| !matches!(step, Step::Test(_) | Step::Gated))
            .and_then(|first| leading_test(code, inst, first));
        Self {
            test,
            first: match test {
                Some(_) => first.and_then(|first| code.next_statement(first)),
                None => first,
            },
            step,
        }
    }
}

fn step(code: &Code<'_>, inst: InstId, body: BlockId, continuing: BlockId) -> Step {
    let module = code.module;
    let first = code.first_statement(continuing);
    let statements = std::iter::successors(first, |&inst| code.next_statement(inst));
    let mut rest = statements.skip_while(|&statement| is_simple_store(code, statement));
    match rest
        .next()
        .map(|last| (module.op(last), last, Some(last) == first))
    {
        Some((Op::NextIteration(_) | Op::Unreachable, _, true)) => Step::Absent,
        Some((Op::NextIteration(_), _, false)) => Step::Clause,
        Some((Op::BreakIf(_), last, true)) => Step::Test(Test {
            value: module.operand(last, 0),
            holds: false,
        }),
        _ => {
            let continues_early = |&jump: &InstId| {
                module.op(jump) == Op::Continue(inst) && module.parent(jump) != Some(body)
            };
            match module.jumps(inst).iter().any(continues_early) {
                true => Step::Gated,
                false => Step::Tail,
            }
        }
    }
}

/// Whether every language can spell this store as an expression.
fn is_simple_store(code: &Code<'_>, inst: InstId) -> bool {
    let module = code.module;
    module.op(inst) == Op::Store && module.ty(module.operand(inst, 1)).lanes().is_some()
}

/// The test of an `if` that does nothing but leave the loop on one side.
fn leading_test(code: &Code<'_>, looped: InstId, inst: InstId) -> Option<Test> {
    let module = code.module;
    if module.op(inst) != Op::If {
        return None;
    }
    let side = |index: usize| {
        let first = code.first_statement(module.blocks(inst)[index]);
        first.map(|first| module.op(first))
    };
    let (stays, leaves) = (Op::Exit(inst), Op::Exit(looped));
    let holds = match (side(0)?, side(1)?) {
        sides if sides == (stays, leaves) => true,
        sides if sides == (leaves, stays) => false,
        _ => return None,
    };
    Some(Test {
        value: module.operand(inst, 0),
        holds,
    })
}

/// Whether a variable that is declared directly before a loop is that loop's own counter.
pub(super) fn is_counter(code: &Code<'_>, var: InstId, looped: InstId) -> bool {
    let module = code.module;
    let is_inside = |inst: InstId| module.outwards(inst).any(|outer| outer == looped);
    module.op(looped) == Op::Loop
        && module
            .operands(var)
            .iter()
            .any(|&initial| module.ty(initial).as_scalar().is_some())
        && matches!(LoopShape::of(code, looped).step, Step::Clause)
        && module
            .result(var)
            .is_some_and(|pointer| module.uses(pointer).all(|user| is_inside(user.inst)))
}
