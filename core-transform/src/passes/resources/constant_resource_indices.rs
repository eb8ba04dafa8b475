//! Picks an element of an array of resources with a `switch`, for targets that need a constant index.
//!
//! ```text
//! %1 = load (access %maps, %i)            %c = switch %i {
//! %c = image_sample %1, %uv         =>      case 0: exit (image_sample (load (access %maps, 0u)), %uv)
//!                                           default: exit (image_sample (load (access %maps, 1u)), %uv)
//!                                         }
//! ```
//!
//! Neighbouring fragments may take different cases if the index is marked non-uniform, so the
//! gradients of such a sample are taken before the `switch`.

use orchil_core_ir::{
    Builder, Case, Cloner, Gradients, ImageArguments, InstFlags, InstId, Module, Op, Position,
    Precision, ValueId,
};
use smallvec::SmallVec;

use crate::Error;

/// The most cases that one module gets. Each copies a user, and nested indices multiply them.
const MAX_CASES: u64 = 1 << 16;

/// The instructions that make the pointers and handles of one user, each after those that it uses.
type Chain = SmallVec<[InstId; 8]>;

/// An index that is no constant, and the length of the array that it selects from.
struct Choice {
    index: ValueId,
    count: u32,
}

/// Makes constant every index into `arrays`, which are variables that hold arrays of images,
/// samplers or buffers of fixed length. Run [`specialize_pointers`](crate::specialize_pointers)
/// first and [`dead_code`](crate::dead_code) afterwards.
pub fn constant_resource_indices(module: &mut Module, arrays: &[ValueId]) -> Result<(), Error> {
    let (mut pending, mut values) = (Vec::new(), arrays.to_vec());
    while let Some(value) = values.pop() {
        for user in module.uses(value) {
            match module.result(user.inst) {
                Some(derived) if !module.types.is_data(module.ty(derived)) => values.push(derived),
                _ => pending.push(user.inst),
            }
        }
    }
    pending.sort_unstable_by(|a, b| b.cmp(a));
    pending.dedup();
    let mut cases = 0;
    while let Some(user) = pending.pop() {
        let chain = chain(module, user);
        let choice = chain.iter().find_map(|&step| choice(module, step, arrays));
        if let Some(choice) = choice {
            cases += u64::from(choice.count);
            if cases > MAX_CASES {
                return Err(Error::Limit {
                    what: "the number of cases that pick a resource from an array",
                    limit: MAX_CASES,
                }
                .at(module, user));
            }
            let mut flags = chain.iter().map(|&step| module.flags(step));
            if flags.any(|flags| flags.contains(InstFlags::NON_UNIFORM)) {
                take_gradients(module, user);
            }
            branch(module, user, &chain, &choice, &mut pending)?;
        }
    }
    Ok(())
}

fn chain(module: &Module, user: InstId) -> Chain {
    let (mut chain, mut next) = (Chain::from_slice(&[user]), 0);
    while let Some(&inst) = chain.get(next) {
        next += 1;
        for &operand in module.operands(inst) {
            let def = module.def(operand).filter(|&def| module.op(def) != Op::Var);
            chain.extend(def.filter(|_| !module.types.is_data(module.ty(operand))));
        }
    }
    chain.into_iter().skip(1).rev().collect()
}

fn choice(module: &Module, step: InstId, arrays: &[ValueId]) -> Option<Choice> {
    let (Op::Access, &[base, ref indices @ ..]) = (module.op(step), module.operands(step)) else {
        return None;
    };
    let mut root = module.root_of(base);
    if let Some(load) = module.def(root).filter(|&def| module.op(def) == Op::Load) {
        root = module.root_of(module.operand(load, 0));
    }
    let mut ty = Some(module.content_ty(base)).filter(|_| arrays.contains(&root))?;
    for &index in indices {
        let array = module.types.as_array(ty).filter(|it| it.stride.is_none())?;
        if !module.is_constant(index) {
            let count = array.length.fixed()?;
            return Some(Choice { index, count });
        }
        ty = array.element;
    }
    None
}

/// Gives a sample with an implicit level of detail explicit gradients.
fn take_gradients(module: &mut Module, sample: InstId) -> Option<()> {
    let op = module.op(sample);
    let mut arguments = ImageArguments::decode(op, module.operands(sample))?;
    let is_explicit = arguments.lod.is_some() || arguments.gradients.is_some();
    let is_plain = arguments.compare.is_none() && !arguments.project;
    if !matches!(op, Op::ImageSample(_)) || is_explicit || !is_plain {
        return None;
    }
    let axes = module.types.as_image(module.ty(arguments.image))?.axes();
    let b = &mut Builder::before(module, sample);
    let position = b.swizzle(arguments.coordinate, &[0, 1, 2][..axes.into()]);
    let scale = arguments.bias.take().map(|bias| {
        let factor = b.exp2(bias);
        let factors = b.splat(factor, axes);
        b.convert(b.ty(position), factors)
    });
    let [x, y] = [Op::Dpdx, Op::Dpdy].map(|derivative| {
        let gradient = b.op(derivative(Precision::Default), &[position]);
        scale.map_or(gradient, |scale| b.mul(gradient, scale))
    });
    arguments.gradients = Some(Gradients { x, y });
    let (present, operands) = arguments.encode();
    module.set_op(sample, Op::ImageSample(present));
    module.set_operands(sample, &operands);
    Some(())
}

/// Replaces `user` with one copy for each value of the index, and queues the copies.
fn branch(
    module: &mut Module,
    user: InstId,
    chain: &[InstId],
    choice: &Choice,
    pending: &mut Vec<InstId>,
) -> Result<(), Error> {
    let switch = Builder::before(module, user).effect(Op::Switch, &[choice.index]);
    for element in 0..choice.count {
        let is_default = element + 1 == choice.count;
        let values = Vec::from_iter((!is_default).then_some(element.into()));
        let block = module.add_case(switch, Case { values, is_default });
        let mut cloner = Cloner::new();
        let constant = module.splat_bits(module.ty(choice.index), element.into());
        cloner.substitute(choice.index, constant);
        for &step in chain {
            cloner.inst(module, step, Position::End(block));
        }
        let copy = cloner.inst(module, user, Position::End(block));
        pending.push(copy);
        let result = module.result(copy);
        Builder::at_end(module, block).exit(switch, result.as_slice());
        Error::check_growth(module)?;
    }
    match module.result(user) {
        Some(old) => {
            let new = module.add_result(switch, module.ty(old));
            module.replace_inst(user, new);
        }
        None => module.destroy(user),
    }
    Ok(())
}
