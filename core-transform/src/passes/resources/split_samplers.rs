//! Splits combined image-samplers in two, and infers from use which are for depth comparison.
//!
//! ```text
//! %map:ptr<handle, sampled_image<…>> = var       %map:ptr<handle, image<…>> = var
//!                                                %map_sampler:ptr<handle, sampler_comparison> = var
//! %1 = load %map                            =>   %1 = load %map
//!                                                %2 = load %map_sampler
//!                                                %3 = combine %1, %2
//! %r = image_sample<compare> %1, %uv, %z         %r = image_sample<compare> %3, %uv, %z
//! ```
//!
//! Afterwards every sampled image is a `combine` of two loads, directly before its one user. The
//! new variables keep the old binding. Run [`specialize_pointers`](crate::specialize_pointers)
//! first, so that every handle leads back to its variable.

use orchil_core_ir::{
    AddressSpace, Builder, Image, ImageOperands, InstFlags, InstId, Module, Op, Opcode, Position,
    SamplerKind, SmallMap, Type, ValueId, join_name,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::Error;

/// Which type says, in the target, that a sample is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ComparisonType {
    /// The sampler's. One that is used both ways becomes two variables.
    Sampler,
    /// The image's, which is then a depth image for all its uses.
    Image,
    /// Those of both.
    Both,
}

/// How a handle is loaded from its variable.
pub(super) struct Path {
    pub(super) var: ValueId,
    /// The `access`, `let` and `load` instructions, innermost last.
    pub(super) steps: SmallVec<[InstId; 4]>,
}

/// Which half of a sampled image is wanted.
#[derive(Clone, Copy)]
pub(super) enum Half {
    Image,
    Sampler,
}

impl Path {
    pub(super) fn of(module: &Module, mut value: ValueId, half: Half) -> Result<Self, Error> {
        let mut steps = SmallVec::new();
        loop {
            let inst = module.def(value);
            let index = match inst.map(|inst| (module.op(inst), inst)) {
                Some((Op::Var, _)) if module.is_module_scope(value) => {
                    return Ok(Self { var: value, steps });
                }
                Some((Op::Combine, _)) => half as usize,
                Some((Op::ImageOf, _)) => 0,
                Some((Op::Load | Op::Access | Op::Let, inst)) => {
                    steps.push(inst);
                    0
                }
                _ => {
                    return Err(Error::unsupported(
                        "an image or sampler that is held in a variable or returned by a function",
                        "legalize the shader first, for example with `spirv-opt --legalize-hlsl`",
                    )
                    .at(module, value));
                }
            };
            value = inst.map_or(value, |inst| module.operand(inst, index));
        }
    }

    /// Loads the same element of another variable.
    fn follow(&self, b: &mut Builder<'_>, mut value: ValueId) -> ValueId {
        let mut flags = InstFlags::empty();
        for &step in &self.steps {
            flags |= b.module.flags(step);
        }
        b.flags = flags;
        for &step in self.steps.iter().rev() {
            let (op, mut operands) = (b.module.op(step), b.module.operands_vec(step));
            operands[0] = value;
            if op != Op::Let {
                value = b.op(op, &operands);
            }
        }
        value
    }
}

pub(super) fn is_compared(op: Op) -> bool {
    op.image_operands()
        .is_some_and(|present| present.contains(ImageOperands::COMPARE))
}

pub(super) const TAKE_IMAGES: &[Opcode] = &[
    Opcode::ImageSample,
    Opcode::ImageGather,
    Opcode::ImageLoad,
    Opcode::ImageStore,
    Opcode::ImageLod,
    Opcode::ImageSize,
    Opcode::ImageLevels,
    Opcode::ImageSamples,
];

/// Leaves no variable of a sampled image, and gives compared samples the types that they need.
pub fn split_samplers(module: &mut Module, comparison: ComparisonType) -> Result<(), Error> {
    if !module.types.has_pointer_into(AddressSpace::Handle) {
        return Ok(());
    }
    let users = module.find_codes(TAKE_IMAGES);
    let mut splitter = Splitter::default();
    if comparison != ComparisonType::Sampler {
        for &user in users.iter().filter(|&&user| is_compared(module.op(user))) {
            let path = Path::of(module, module.operand(user, 0), Half::Image)?;
            splitter.depth_images.insert(path.var);
        }
    }
    for user in users {
        let kind = match comparison != ComparisonType::Image && is_compared(module.op(user)) {
            true => SamplerKind::Comparison,
            false => SamplerKind::Plain,
        };
        splitter.rewrite(module, user, kind)?;
    }
    for var in module
        .module_vars_in(AddressSpace::Handle)
        .collect::<Vec<_>>()
    {
        let pointee = module
            .pointer(var)
            .map(|p| module.types.innermost(p.pointee));
        let is_combined =
            pointee.is_some_and(|ty| matches!(module.types[ty], Type::SampledImage(_)));
        if is_combined || splitter.replaced.get(&var).is_some() {
            remove_if_unused(module, var);
        }
    }
    Ok(())
}

#[derive(Default)]
struct Splitter {
    depth_images: FxHashSet<ValueId>,
    /// For a variable and the handle type that is wanted from it, the variable that has it.
    variants: SmallMap<(ValueId, Type), ValueId>,
    replaced: SmallMap<ValueId, ()>,
}

impl Splitter {
    fn rewrite(
        &mut self,
        module: &mut Module,
        user: InstId,
        kind: SamplerKind,
    ) -> Result<(), Error> {
        let old = module.operand(user, 0);
        let Some(declared) = module.types.as_image(module.ty(old)) else {
            return Ok(());
        };
        let image_path = Path::of(module, old, Half::Image)?;
        let depth = self.depth_images.contains(&image_path.var);
        let wanted = Image { depth, ..declared };
        let image = self.variant(module, image_path.var, Type::Image(wanted));
        if !matches!(module.types[module.ty(old)], Type::SampledImage(_)) {
            let new = image_path.follow(&mut Builder::before(module, user), image);
            module.set_operand(user, 0, new);
            return Ok(());
        }
        let sampler_path = Path::of(module, old, Half::Sampler)?;
        let sampler = self.variant(module, sampler_path.var, Type::Sampler(kind));
        if let Some(combine) = unshared_combine(module, old) {
            reuse(module, combine, [image, sampler], user);
            let ty = module.types.intern(Type::SampledImage(wanted));
            module.set_ty(old, ty);
            return Ok(());
        }
        let mut b = Builder::before(module, user);
        let image = image_path.follow(&mut b, image);
        let sampler = sampler_path.follow(&mut b, sampler);
        let new = b.combine(image, sampler);
        module.set_operand(user, 0, new);
        Ok(())
    }

    fn variant(&mut self, module: &mut Module, var: ValueId, wanted: Type) -> ValueId {
        let (Some(inst), Some(pointer)) = (module.def(var), module.pointer(var)) else {
            return var;
        };
        let declared = module.types[module.types.innermost(pointer.pointee)];
        if declared == wanted {
            return var;
        }
        self.replaced.get_or_insert_with(var, || ());
        *self.variants.get_or_insert_with((var, wanted), || {
            let handle = module.types.intern(wanted);
            let old = module.ty(var);
            let ty = module.types.with_innermost(old, handle);
            // The image takes the variable's place and its samplers follow.
            let mut b = match wanted {
                Type::Image(_) => Builder::before(module, inst),
                _ => Builder::after(module, inst),
            };
            let new = b.typed(Op::Var, ty, &[]);
            module.set_attributes(new, module.attributes(var).clone());
            match (module.name(var), declared, wanted) {
                (Some(name), Type::SampledImage(_), Type::Sampler(_)) => {
                    module.set_name(new, join_name(&[name, "_sampler"]));
                }
                _ => module.copy_name(var, new),
            }
            new
        })
    }
}

/// The `combine` that gives a value, if it takes two loads of whole variables and none of the
/// three has a second use. Compilers of HLSL write nearly every sample so.
fn unshared_combine(module: &Module, value: ValueId) -> Option<InstId> {
    let unshared = |value, op| {
        let def = module.single_use(value).and(module.def(value));
        def.filter(|&inst| module.op(inst) == op)
    };
    let loads_variable = |&half: &ValueId| {
        unshared(half, Op::Load)
            .is_some_and(|load| module.def_op(module.operand(load, 0)) == Some(Op::Var))
    };
    unshared(value, Op::Combine).filter(|&it| module.operands(it).iter().all(loads_variable))
}

/// Moves such a `combine` and its loads before their user, and has them load other variables.
fn reuse(module: &mut Module, combine: InstId, vars: [ValueId; 2], user: InstId) {
    for (index, var) in vars.into_iter().enumerate() {
        let handle = module.operand(combine, index);
        if let Some(load) = module.def(handle) {
            module.set_operand(load, 0, var);
            module.set_ty(handle, module.content_ty(var));
            module.place(load, Position::Before(user));
        }
    }
    module.place(combine, Position::Before(user));
}

/// Removes a variable and the handles that were made from it, as far as nothing else uses them.
fn remove_if_unused(module: &mut Module, var: ValueId) {
    let mut derived = SmallVec::<[ValueId; 16]>::from_slice(&[var]);
    let mut next = 0;
    while let Some(&value) = derived.get(next) {
        next += 1;
        let results = module
            .uses(value)
            .filter_map(|user| module.result(user.inst));
        derived.extend(results.filter(|&result| !module.types.is_data(module.ty(result))));
    }
    for value in derived.into_iter().rev() {
        if let Some(inst) = module.def(value).filter(|_| !module.is_used(value)) {
            module.destroy(inst);
        }
    }
}
