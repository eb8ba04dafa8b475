//! Refuses what passes a limit of WGSL's compilers, which no device can raise.

use orchil_core_ir::{Culprit, InstId, Module, Op, Opcode, SideTable, Type};
use orchil_core_transform::Error;

use crate::features::used_types;

const MAX_PARAMETERS: usize = 255;
const MAX_MEMBERS: usize = 16383;
const MAX_CASES: usize = 16383;
/// Of an array outside storage buffers.
const MAX_ELEMENTS: usize = 65535;
const MAX_CONSTRUCTED_ELEMENTS: usize = 32767;
/// Tint counts a statement and its block as a level each, and a `case` as a third.
const MAX_STATEMENT_DEPTH: usize = 127;

const CONSTRUCTS: &[Opcode] = &[Opcode::If, Opcode::Loop, Opcode::Switch];

fn check(
    module: &Module,
    culprit: impl Into<Culprit>,
    what: &'static str,
    count: usize,
    limit: usize,
) -> Result<(), Error> {
    match count <= limit {
        true => Ok(()),
        false => {
            let limit = limit as u64;
            Err(Error::Limit { what, limit }.at(module, culprit))
        }
    }
}

pub(super) fn run(module: &Module) -> Result<(), Error> {
    for function in module.functions() {
        let (what, count) = (
            "the number of a WGSL function's parameters",
            module.params(function).len(),
        );
        check(module, function, what, count, MAX_PARAMETERS)?;
    }
    for switch in module.find_codes(&[Opcode::Switch]) {
        let labels = module.cases(switch).iter().map(|case| case.values.len());
        let what = "the number of cases in a WGSL switch";
        check(module, switch, what, labels.sum::<usize>() + 1, MAX_CASES)?;
    }
    check_types(module)?;
    check_nesting(module)
}

fn check_types(module: &Module) -> Result<(), Error> {
    let types = &module.types;
    let count = |ty| types.element_count(ty).unwrap_or(0) as usize;
    if types.declared_ids().all(|ty| count(ty) <= MAX_MEMBERS) {
        return Ok(());
    }
    for ty in used_types(module) {
        let (what, limit) = match types[ty] {
            Type::Struct(_) => ("the number of a WGSL struct's members", MAX_MEMBERS),
            Type::Array(array) if array.stride.is_none() => {
                ("the length of a WGSL array outside buffers", MAX_ELEMENTS)
            }
            _ => continue,
        };
        check(module, ty, what, count(ty), limit)?;
    }
    let is_spelt_out = |&value: &_| match module.def_op(value) {
        Some(op) => op == Op::Construct,
        None => module.is_constant(value) && !module.is_zero(value),
    };
    let mut long = module.values_of(|ty| count(ty) > MAX_CONSTRUCTED_ELEMENTS);
    long.find(is_spelt_out).map_or(Ok(()), |value| {
        let what = "the number of elements in a WGSL array constructor";
        check(module, value, what, usize::MAX, MAX_CONSTRUCTED_ELEMENTS)
    })
}

fn check_nesting(module: &Module) -> Result<(), Error> {
    const MOST_PER_CONSTRUCT: usize = 3;
    let constructs: usize = CONSTRUCTS.iter().map(|&it| module.count(it)).sum();
    if constructs * MOST_PER_CONSTRUCT < MAX_STATEMENT_DEPTH - 2 {
        return Ok(());
    }
    let mut depths = SideTable::<InstId, usize>::new();
    for function in module.functions() {
        let all = module.walk(module[function].body());
        for inst in all.filter(|&inst| module.op(inst).is_construct()) {
            let outer = module.enclosing(inst);
            let levels = match module.op(inst) {
                Op::If if outer.is_some_and(|outer| may_be_else_if(module, outer, inst)) => 1,
                Op::If => 2,
                _ => MOST_PER_CONSTRUCT,
            };
            // The function's block and the innermost statement count too.
            depths[inst] = outer.map_or(2, |outer| depths[outer]) + levels;
            let what = "the nesting depth of WGSL statements and their blocks";
            check(module, inst, what, depths[inst], MAX_STATEMENT_DEPTH)?;
        }
    }
    Ok(())
}

/// Whether only expressions accompany an `if` in the second block of another.
fn may_be_else_if(module: &Module, outer: InstId, inner: InstId) -> bool {
    let is_expression = |inst| {
        module
            .result(inst)
            .is_some_and(|it| module.single_use(it).is_some() && module.name(it).is_none())
            && !matches!(
                module.op(inst),
                Op::Var | Op::Let | Op::Insert | Op::Call(_)
            )
    };
    let mut earlier =
        std::iter::successors(module.previous_inst(inner), |&it| module.previous_inst(it));
    module.op(outer) == Op::If
        && module.parent(inner) == Some(module.blocks(outer)[1])
        && module.next_inst(inner).map(|next| module.op(next)) == Some(Op::Exit(outer))
        && earlier.all(is_expression)
}
