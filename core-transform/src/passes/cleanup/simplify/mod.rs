//! Undoes the long-winded forms that SPIR-V forces on a compiler, so that output reads like source.
//!
//! ```text
//! %1:f32 = access %v, 0u
//! %2:f32 = access %v, 1u                =>     %3:vec2<f32> = swizzle<xy> %v
//! %4:vec3<f32> = construct %1, %2, %w          %4:vec3<f32> = construct %3, %w
//! ```
//!
//! Every rewrite is exact and looks at a few instructions only. Run
//! [`dead_code`](crate::dead_code) afterwards.

mod branches;
mod single_case;

use orchil_core_ir::{Builder, InstId, Module, Op, Opcode, TypeId, ValueId};
use smallvec::SmallVec;

use crate::Error;

/// Folds copies, casts of casts, and vectors that are taken apart only to be put together again,
/// turns an `if` that only chooses into an expression, takes what follows an early exit out of its
/// `if`, and turns a switch with one case into early returns or `else` branches.
pub fn simplify(module: &mut Module) -> Result<(), Error> {
    use Opcode::{Access, Bitcast, Construct, If, Insert, Let, Switch};
    // Accesses outnumber the rest, so they get a search of their own, which filters before it
    // sorts.
    let accesses = module.find_where(&[Access], |inst| may_fold(module, inst));
    let others = module.find_codes(&[Let, Bitcast, Construct, Insert, If]);
    for inst in accesses {
        if let Some(value) = access(module, inst) {
            module.replace_inst(inst, value);
        }
    }
    for inst in others {
        let simpler = match module.op(inst) {
            Op::Let => copy(module, inst),
            Op::Bitcast => bitcast(module, inst),
            Op::Construct => construct(module, inst),
            Op::Insert => insert(module, inst),
            _ => {
                branches::simplify(module, inst);
                None
            }
        };
        if let Some(value) = simpler {
            module.replace_inst(inst, value);
        }
    }
    // After the `if`s, whose early exits now stand directly in the case.
    for switch in module.find_codes(&[Switch]) {
        single_case::simplify(module, switch);
    }
    Ok(())
}

/// The operand of an instruction that passes it on and adds no qualifier.
fn passed_on(module: &Module, inst: InstId) -> Option<ValueId> {
    module
        .flags(inst)
        .is_empty()
        .then(|| module.operand(inst, 0))
}

fn copy(module: &mut Module, inst: InstId) -> Option<ValueId> {
    let result = module.result(inst)?;
    let is_worth_a_name = module.name(result).is_some() && module.types.is_data(module.ty(result));
    let source = module.operand(inst, 0);
    // A qualifier on a copy of a handle belongs to the instruction that makes the handle.
    if !module.types.is_data(module.ty(result))
        && let Some(def) = module.def(source).filter(|&def| module.op(def) != Op::Var)
    {
        module.set_flags(def, module.flags(def) | module.flags(inst));
        return Some(source);
    }
    passed_on(module, inst).filter(|_| !is_worth_a_name)
}

/// One component of a vector, or a scalar itself.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Lane {
    source: ValueId,
    index: u8,
}

/// The furthest that a component can be traced through one instruction.
#[inline]
fn lane(module: &Module, value: ValueId, index: u8) -> Lane {
    let own = Lane {
        source: value,
        index,
    };
    let is_plain = |&inst: &InstId| module.flags(inst).is_empty() && module.name(value).is_none();
    let Some(inst) = module.def(value).filter(is_plain) else {
        return own;
    };
    match (module.op(inst), module.operands(inst)) {
        (Op::Swizzle(swizzle), &[source]) => Lane {
            source,
            index: swizzle.components()[usize::from(index)],
        },
        (Op::Access, &[source, component]) => match component_index(module, source, component) {
            Some(index) => Lane { source, index },
            None => own,
        },
        _ => own,
    }
}

/// The component that a constant index selects in a vector value.
fn component_index(module: &Module, vector: ValueId, index: ValueId) -> Option<u8> {
    let width = module.ty(vector).lanes()?.width;
    let index = module
        .constant_u32(index)
        .filter(|&index| index < width.into())?;
    Some(index as u8)
}

/// Whether an access has no index, or starts from something that is or may become a construction.
#[inline]
fn may_fold(module: &Module, inst: InstId) -> bool {
    match *module.operands(inst) {
        [base, _] => matches!(
            module.def_op(base),
            Some(Op::Construct | Op::Swizzle(_) | Op::Access)
        ),
        ref operands => operands.len() == 1,
    }
}

fn access(module: &mut Module, inst: InstId) -> Option<ValueId> {
    let (base, index) = match *module.operands(inst) {
        [_] => return copy(module, inst),
        [base, index] => (base, index),
        _ => return None,
    };
    let is_assembled = |&def: &InstId| matches!(module.op(def), Op::Construct | Op::Swizzle(_));
    let def = module
        .def(base)
        .filter(is_assembled)
        .filter(|_| module.flags(inst).is_empty())?;
    let position = module.constant_u32(index)? as usize;
    match module.op(def) {
        Op::Construct
            if module.types.element_count(module.ty(base))? as usize
                == module.operands(def).len() =>
        {
            module.operands(def).get(position).copied()
        }
        Op::Swizzle(swizzle) => {
            let component = *swizzle.components().get(position)?;
            let vector = module.operand(def, 0);
            Some(Builder::before(module, inst).access(vector, [u32::from(component)]))
        }
        _ => None,
    }
}

fn bitcast(module: &mut Module, inst: InstId) -> Option<ValueId> {
    let ty = module.result_ty(inst);
    let inner = module.def(passed_on(module, inst)?)?;
    if module.op(inner) != Op::Bitcast {
        return None;
    }
    let source = passed_on(module, inner)?;
    Some(Builder::before(module, inst).bitcast(ty, source))
}

/// Joins neighbouring components of one vector into a swizzle.
fn construct(module: &mut Module, inst: InstId) -> Option<ValueId> {
    let ty = module.result_ty(inst);
    let parts = module.operands(inst);
    if ty.lanes().is_none() || parts.len() < 2 {
        return None;
    }
    let mut lanes = SmallVec::<[Lane; 4]>::new();
    for &part in parts {
        (0..module.ty(part).width()).for_each(|index| lanes.push(lane(module, part, index)));
    }
    let lanes = &lanes[..];
    let runs = 1
        + (lanes.windows(2))
            .filter(|pair| pair[0].source != pair[1].source)
            .count();
    let has_vector_run = lanes
        .windows(2)
        .any(|pair| pair[0].source == pair[1].source && module.ty(pair[0].source).width() > 1);
    (runs < parts.len() && (has_vector_run || runs == 1)).then(|| assemble(module, inst, ty, lanes))
}

fn assemble(module: &mut Module, inst: InstId, ty: TypeId, lanes: &[Lane]) -> ValueId {
    let mut b = Builder::replacing(module, inst);
    let mut parts = SmallVec::<[ValueId; 4]>::new();
    for run in lanes.chunk_by(|a, b| a.source == b.source) {
        let source = run[0].source;
        let components: [u8; 4] =
            std::array::from_fn(|at| run.get(at).map_or(0, |lane| lane.index));
        match b.ty(source).width() {
            1 if run.len() == lanes.len() => return b.splat(source, ty.width()),
            1 => parts.extend(run.iter().map(|_| source)),
            _ => parts.push(b.swizzle(source, &components[..run.len()])),
        }
    }
    b.construct(ty, &parts)
}

/// Turns the last of a chain of inserts that replaces every component into one `construct`.
fn insert(module: &mut Module, inst: InstId) -> Option<ValueId> {
    let ty = module.result_ty(inst);
    let width = usize::from(ty.lanes()?.width);
    let mut lanes = [None; 4];
    let mut link = Some(inst);
    let mut base = module.operand(inst, 0);
    for _ in 0..width {
        let Some(current) = link else { break };
        let &[vector, part, index] = module.operands(current) else {
            return None;
        };
        let index = component_index(module, vector, index)?;
        lanes[usize::from(index)].get_or_insert(lane(module, part, 0));
        base = vector;
        link = module
            .def(vector)
            .filter(|&def| module.op(def) == Op::Insert);
    }
    let result = module.result(inst)?;
    let is_last = !module
        .single_use(result)
        .is_some_and(|user| module.op(user.inst) == Op::Insert && user.index == 0);
    if !is_last {
        return None;
    }
    let kept = |index: usize| {
        let index = index as u8;
        Lane {
            source: base,
            index,
        }
    };
    let mut lanes: SmallVec<[Lane; 4]> = (0..width)
        .map(|index| lanes[index].unwrap_or(kept(index)))
        .collect();
    for lane in &mut lanes {
        if let Some(source) = module.constant_part(lane.source, lane.index.into()) {
            *lane = Lane { source, index: 0 };
        }
    }
    Some(assemble(module, inst, ty, &lanes))
}
