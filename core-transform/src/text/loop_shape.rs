//! Recognises which of a language's loops a `loop` is.

use orchil_core_ir::{InstId, Op, ValueId};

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
    /// In a `continuing` block.
    Block,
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
        let first = code.first_statement(blocks[0]);
        let test = first.and_then(|first| leading_test(code, inst, first));
        let step = step(code, inst, test.is_some());
        let test = test.filter(|_| matches!(step, Step::Absent | Step::Clause | Step::Tail));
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

fn step(code: &Code<'_>, inst: InstId, has_test: bool) -> Step {
    let (module, grammar) = (code.module, code.grammar());
    let (body, continuing) = (module.blocks(inst)[0], module.blocks(inst)[1]);
    let (mut stores, mut next) = (0, code.first_statement(continuing));
    while let Some(store) = next.filter(|&statement| is_simple_store(code, statement)) {
        stores += 1;
        next = code.next_statement(store);
    }
    // `for (; true; …)` is the last resort of a language without continuing blocks.
    let fits_for =
        (stores == 1 || grammar.comma_operator) && (has_test || !grammar.continuing_blocks);
    match next.map(|last| (module.op(last), last)) {
        Some((Op::NextIteration(_) | Op::Unreachable, _)) if stores == 0 => Step::Absent,
        Some((Op::NextIteration(_), _)) if fits_for => Step::Clause,
        Some((Op::BreakIf(_), last)) if stores == 0 && grammar.do_while => Step::Test(Test {
            value: module.operand(last, 0),
            holds: false,
        }),
        _ if grammar.continuing_blocks => Step::Block,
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
