//! Changes a float's sign through its bits where the result may be swapped with another value.
//!
//! FXC fuses `c ? a : b` and `c ? b : a` into one `swapc`. It also folds `-x` and `abs(x)` into
//! operands, which that instruction does not allow, and then rejects its own bytecode (X8000).
//!
//! ```text
//! %a = neg %x                    %a = bitcast (xor (bitcast %x), 0x80000000u)
//! select %c, %a, %b        =>    select %c, %a, %b
//! select %c, %b, %a              select %c, %b, %a
//! ```

use orchil_core_ir::{Builder, Constant, InstId, Module, Op, Opcode, Scalar, Use, ValueId};
use orchil_core_transform::Error;
use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::{copies_of, receivers};

const SIGN_BIT: u32 = 0x8000_0000;

/// Past this many changes of sign, they are followed all together and not one by one.
const MOST_SEARCHES: usize = 256;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has_any(&[Opcode::Select, Opcode::If]) {
        return Ok(());
    }
    let codes = [Opcode::Neg, Opcode::Abs, Opcode::Mul, Opcode::Scale];
    let changes = module.find_where(&codes, |inst| signed_operand(module, inst).is_some());
    let all = choices_among(module, &changes);
    let mut counts = FxHashMap::<ValueId, usize>::default();
    for choice in &all {
        *counts.entry(choice.condition).or_default() += choice.registers;
    }
    let may_swap = |choice: &Choice| counts[&choice.condition] > 1;
    if !all.iter().any(may_swap) {
        return Ok(());
    }
    let is_swapped = |&inst: &InstId| {
        changes.len() > MOST_SEARCHES || choices_among(module, &[inst]).iter().any(may_swap)
    };
    let swapped: Vec<_> = changes.iter().copied().filter(is_swapped).collect();
    swapped.into_iter().for_each(|inst| replace(module, inst));
    Ok(())
}

/// The operand of which an instruction changes only the sign.
fn signed_operand(module: &Module, inst: InstId) -> Option<ValueId> {
    let lanes = module.result_ty(inst).lanes();
    lanes.filter(|lanes| lanes.scalar == Scalar::F32)?;
    match *module.operands(inst) {
        [x] => Some(x),
        [x, factor] if is_minus_one(module, factor) => Some(x),
        [factor, x] if is_minus_one(module, factor) && module.op(inst) == Op::Mul => Some(x),
        _ => None,
    }
}

fn is_minus_one(module: &Module, value: ValueId) -> bool {
    match module.constant(value) {
        Some(Constant::Scalar(bits)) => bits == (-1f32).to_bits().into(),
        Some(Constant::Composite(parts)) => parts.iter().all(|&it| is_minus_one(module, it)),
        _ => false,
    }
}

/// A copy that a condition decides, which FXC makes a conditional move.
#[derive(PartialEq, Eq, Hash)]
struct Choice {
    inst: InstId,
    condition: ValueId,
    /// One, or two for any more.
    registers: usize,
}

/// The choices that the results of `changes` take part in.
fn choices_among(module: &Module, changes: &[InstId]) -> FxHashSet<Choice> {
    let is_copy = copies_of(module, changes.iter().filter_map(|&it| module.result(it)));
    let copies = module.value_ids().filter(|&value| is_copy[value]);
    (copies.flat_map(|value| module.uses(value)))
        .filter_map(|user| choice_at(module, user))
        .collect()
}

fn choice_at(module: &Module, user: Use) -> Option<Choice> {
    let inst = user.inst;
    let is_branch = |&it: &InstId| module.op(it) == Op::If;
    let chooser = match module.op(inst) {
        _ if receivers(module, user).is_empty() => return None,
        Op::Select => inst,
        Op::Store => module.enclosing(inst).filter(is_branch)?,
        // The last return is the `else` of the one before it.
        Op::Return => (module.enclosing(inst).filter(is_branch)).or_else(|| {
            let mut earlier = std::iter::successors(Some(inst), |&it| module.previous_inst(it));
            let returns =
                |&block| module.terminator(block).map(|it| module.op(it)) == Some(Op::Return);
            earlier.find(|it| is_branch(it) && module.blocks(*it).iter().any(returns))
        })?,
        _ => return None,
    };
    let is_vector = module
        .ty(module.operand(inst, user.index))
        .lanes()
        .is_some();
    Some(Choice {
        inst,
        condition: plain_condition(module, module.operand(chooser, 0)),
        registers: if is_vector { 1 } else { 2 },
    })
}

/// A condition without its negation, or else the variable that it is loaded from.
fn plain_condition(module: &Module, mut condition: ValueId) -> ValueId {
    while let Some(def) = module.def(condition)
        && matches!(module.op(def), Op::Not | Op::Load | Op::Let | Op::Construct)
    {
        condition = module.operand(def, 0);
    }
    condition
}

fn replace(module: &mut Module, inst: InstId) {
    let Some(x) = signed_operand(module, inst) else {
        return;
    };
    let (op, mask) = match module.op(inst) {
        Op::Abs => (Op::And, !SIGN_BIT),
        _ => (Op::Xor, SIGN_BIT),
    };
    let (ty, b) = (module.ty(x), &mut Builder::replacing(module, inst));
    let bits = b.bitcast(ty.with_scalar(Scalar::U32), x);
    let mask = b.module.splat_bits(b.ty(bits), mask.into());
    let changed = b.op(op, &[bits, mask]);
    let result = b.bitcast(ty, changed);
    module.replace_inst(inst, result);
}
