//! The `if`s that source code does not have: `a && b`, `c ? x : y`, and the rest of a loop's body.

use orchil_core_ir::{
    AddressSpace, BlockId, Builder, InstId, Module, Op, Position, TypeId, ValueId,
};

/// A longer right side of `&&` or `||` stays a branch, so that it costs nothing when skipped.
const MAX_SPECULATED: usize = 12;

pub(super) fn simplify(module: &mut Module, branch: InstId) {
    if choice_to_expression(module, branch).is_none() {
        flatten_early_exit(module, branch);
    }
}

/// Whether an instruction is cheap, and harmless with any operands.
fn can_speculate(module: &Module, inst: InstId) -> bool {
    use Op::{Abs, Add, And, Bitcast, Eq, Ge, Gt, Le, Lt, Mul, Ne, Neg, Not, Or, OrderedNe, Sub};
    let is_always_there = |pointer| {
        use AddressSpace::{Function, Private, PushConstant, Uniform};
        let root = module.root_of(pointer);
        let space = module.pointer(root).map(|pointer| pointer.space);
        // The branch may guard an index, so the pointer must come from an access within the branch,
        // whose indices are checked below.
        (root == pointer
            || module.def(pointer).is_some_and(|access| {
                module.parent(access) == module.parent(inst) && module.operand(access, 0) == root
            }))
            && matches!(space, Some(Function | Private | PushConstant | Uniform))
    };
    module.flags(inst).is_empty()
        && match module.op(inst) {
            Op::Load => is_always_there(module.operand(inst, 0)),
            Op::Access => module.operands(inst)[1..]
                .iter()
                .all(|&i| module.is_constant(i)),
            Abs
            | Add
            | And
            | Bitcast
            | Eq
            | Ge
            | Gt
            | Le
            | Lt
            | Mul
            | Ne
            | Neg
            | Not
            | Or
            | OrderedNe
            | Sub
            | Op::Swizzle(_) => true,
            _ => false,
        }
}

/// The one value that a block gives its `if`, if all of the block could run unconditionally.
fn outcome(module: &Module, branch: InstId, block: BlockId, most: usize) -> Option<ValueId> {
    let mut insts = module.insts(block).take(most + 1);
    let exit = insts.find(|&inst| !can_speculate(module, inst))?;
    (module.op(exit) == Op::Exit(branch)).then(|| module.operand(exit, 0))
}

fn choice_to_expression(module: &mut Module, branch: InstId) -> Option<()> {
    let (&[result], &[if_true, if_false]) = (module.results(branch), module.blocks(branch)) else {
        return None;
    };
    let ty = module.ty(result);
    let is_logical = ty == TypeId::BOOL;
    let most = if is_logical { MAX_SPECULATED } else { 0 };
    let then = outcome(module, branch, if_true, most).filter(|_| ty.as_scalar().is_some())?;
    let otherwise = outcome(module, branch, if_false, most)?;

    for block in [if_true, if_false] {
        if let Some(first) = module.first_inst(block) {
            module.move_run(first, module.last_inst(block), Position::Before(branch));
        }
    }
    let condition = module.operand(branch, 0);
    let negated = module
        .def(condition)
        .filter(|&inst| module.op(inst) == Op::Not);
    let negated = negated.map(|inst| module.operand(inst, 0));
    let is = |value, bits| is_logical && module.constant_bits(value) == Some(bits);
    let (op, operands): (_, &[_]) = if otherwise == condition || is(otherwise, 0) {
        (Op::And, &[condition, then])
    } else if then == condition || is(then, 1) {
        (Op::Or, &[condition, otherwise])
    } else if Some(otherwise) == negated {
        (Op::Or, &[otherwise, then])
    } else {
        (Op::Select, &[condition, then, otherwise])
    };
    let value = Builder::before(module, branch).op(op, operands);
    module.copy_name(result, value);
    module.replace_all_uses(result, value);
    module.destroy(branch);
    Some(())
}

/// `if c { … exit } else { jump }` becomes `if c { exit } else { jump }` followed by `…`, which is
/// the form of a loop's test, and nests less.
fn flatten_early_exit(module: &mut Module, branch: InstId) {
    let &[if_true, if_false] = module.blocks(branch) else {
        return;
    };
    let only_jumps = |block| {
        let op = module.first_inst(block).map(|first| module.op(first));
        op.and_then(Op::target)
            .is_some_and(|target| target != branch)
    };
    let rest = match (only_jumps(if_true), only_jumps(if_false)) {
        (false, true) => if_true,
        (true, false) => if_false,
        _ => return,
    };
    let Some(last) = module.last_inst(rest) else {
        return;
    };
    if module.op(last) != Op::Exit(branch) || module.jumps(branch).len() != 1 {
        return;
    }
    for (result, value) in module
        .results(branch)
        .to_vec()
        .into_iter()
        .zip(module.operands_vec(last))
    {
        module.replace_all_uses(result, value);
    }
    module.retain_results(branch, |_| false);
    module.set_operands(last, &[]);
    let first = module.first_inst(rest).unwrap_or(last);
    module.move_run(first, Some(last), Position::After(branch));
}
