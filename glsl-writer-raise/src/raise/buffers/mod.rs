//! Makes each buffer a block whose bytes lie where the source has them.
//!
//! A block keeps its members if `std140` or `std430` can give their offsets, with padding:
//!
//! ```text
//! Push = struct { tint:vec4<f32> @32 }    =>    Push_frag = struct { padding:array<vec4<f32>, 2> @0,
//!                                                                    tint:vec4<f32> @32 }
//! ```
//!
//! Any other becomes one array that is read and written by offset. Each block's name gets that of
//! the stage, since OpenGL wants blocks of one name to match.

mod layout;

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, Builder, InstFlags, LayoutRules, Module, Name, Op,
    Opcode, Scalar, TypeId, ValueId,
};
use orchil_core_transform::bindings::Placement;
use orchil_core_transform::{Derived, Error, WordArray, buffer_as_words};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::names::with_stage;
use super::stage_of;
use crate::dialect::features::ARRAYS_OF_ARRAYS;
use crate::dialect::{PLAIN_UNIFORM, ROW_MAJOR, STD430, mark};
use crate::{LanguageOptions, Options};
use layout::Fitter;

pub(super) fn run(module: &mut Module, all: &Options, placed: &[Placement]) -> Result<(), Error> {
    let options = &all.language;
    let chosen_name = |it: &Placement| Some((it.variable, all.block_names.get(&it.origin)?));
    let chosen_names: FxHashMap<_, _> = placed.iter().filter_map(chosen_name).collect();
    let is_buffer = |&var: &ValueId| module.space(var).is_some_and(AddressSpace::is_buffer);
    let buffers: SmallVec<[ValueId; 8]> = module.module_vars().filter(is_buffer).collect();
    let stage = stage_of(module)?;
    let nests_arrays = options.version.has(&ARRAYS_OF_ARRAYS);
    let mut fitters =
        [LayoutRules::Std430, LayoutRules::Std140].map(|it| Fitter::new(it, nests_arrays));
    let mut blocks = FxHashMap::default();
    for var in buffers {
        check_shape(module, var, options)?;
        let is_storage = module.space(var) == Some(AddressSpace::Storage);
        let is_plain = options.plain_uniforms && !is_storage;
        gather_qualifiers(module, var);
        let keeps_members = !is_plain
            && !has_float_atomics(module, var)
            && (fitters[usize::from(!is_storage)..].iter_mut()).any(|it| lay_out(module, var, it));
        if !keeps_members {
            let form = match is_storage {
                true => WordArray::Words,
                // Integers keep every bit, but `glUniform4fv` takes floats.
                false => WordArray::Rows(if is_plain { Scalar::F32 } else { Scalar::U32 }),
            };
            buffer_as_words(module, &[var], form)?;
            if is_storage {
                mark(module.attributes_mut(var), &STD430);
            }
        }
        let chosen = chosen_names.get(&var).map(|&name| name.clone());
        let name_for = |own: Option<&Name>| {
            let own = own.map_or("Block", |it| it.as_str());
            chosen.clone().unwrap_or_else(|| with_stage(own, stage))
        };
        if is_plain {
            mark(module.attributes_mut(var), &PLAIN_UNIFORM);
            module.set_name(var, name_for(module.name(var)));
        }
        // A plain uniform's struct is never printed, so it must not take the chosen name.
        let name_for = |own: Option<&Name>| match is_plain {
            true => with_stage("Rows", stage),
            false => name_for(own),
        };
        rename_block(module, var, name_for, &mut blocks);
    }
    Ok(())
}

fn check_shape(module: &Module, var: ValueId, options: &LanguageOptions) -> Result<(), Error> {
    let (types, ty) = (&module.types, module.content_ty(var));
    let is_storage = module.space(var) == Some(AddressSpace::Storage);
    let (feature, advice) = match types.as_array(ty) {
        array
            if types.as_struct(types.innermost(ty)).is_none()
                || array.is_some_and(|it| it.stride.is_some()) =>
        {
            ("a buffer that is no struct", "a GLSL block has members")
        }
        Some(_) if options.plain_uniforms && !is_storage => (
            "an array of uniform blocks as plain uniforms",
            "turn `plain-uniforms` off",
        ),
        _ if !is_storage && !types.is_sized(types.innermost(ty)) => {
            ("a uniform block of open size", "use a storage buffer")
        }
        _ => return Ok(()),
    };
    Err(Error::unsupported(feature, advice).at(module, var))
}

/// GLSL states for a whole buffer or image what the source may state for a member or an access.
pub(super) fn gather_qualifiers(module: &mut Module, var: ValueId) {
    const SHARED: AttributeFlags = AttributeFlags::COHERENT.union(AttributeFlags::VOLATILE);
    let members = std::mem::take(&mut module.attributes_mut(var).members);
    let mut flags = members
        .iter()
        .fold(AttributeFlags::empty(), |all, it| all | it.flags & SHARED);
    if module.may_have(InstFlags::COHERENT | InstFlags::VOLATILE) {
        for user in Derived::of(module, var).uses {
            let own = module.flags(user.inst);
            if own.contains(InstFlags::COHERENT) {
                flags |= AttributeFlags::COHERENT;
            }
            if own.contains(InstFlags::VOLATILE) {
                flags |= AttributeFlags::VOLATILE;
            }
        }
    }
    module.attributes_mut(var).flags |= flags;
}

/// GLSL's atomics take only integers.
fn has_float_atomics(module: &Module, var: ValueId) -> bool {
    module.has(Opcode::Atomic)
        && module.final_uses(var).any(|user| {
            matches!(module.op(user.inst), Op::Atomic(_))
                && module.content_ty(module.operand(user.inst, 0)) == TypeId::F32
        })
}

/// Gives a buffer the padding and the order of members that some rules need, if they can do.
fn lay_out(module: &mut Module, var: ValueId, fitter: &mut Fitter) -> bool {
    let old = module.types.innermost(module.content_ty(var));
    let Some(block) = fitter.block(&mut module.types, old) else {
        return false;
    };
    if block.ty != old {
        retype(module, var, block.ty, fitter);
    }
    let attributes = module.attributes_mut(var);
    if fitter.rules == LayoutRules::Std430 {
        mark(attributes, &STD430);
    }
    for &member in &block.row_major_members {
        attributes
            .members
            .resize_with(member + 1, Attributes::default);
        mark(&mut attributes.members[member], &ROW_MAJOR);
    }
    true
}

fn retype(module: &mut Module, var: ValueId, block: TypeId, fitter: &Fitter) {
    // Each pointer comes after the one that it is made from.
    let pointers = Derived::of(module, var).values;
    let steps: Vec<_> = pointers[1..]
        .iter()
        .filter_map(|&it| module.def(it))
        .collect();
    for &step in &steps {
        let mut ty = module.content_ty(module.operand(step, 0));
        for operand in 1..module.operands(step).len() {
            let index = module
                .constant_u32(module.operand(step, operand))
                .unwrap_or(0);
            if let Some(moved) = fitter.position(ty, index) {
                let moved = Builder::before(module, step).value(moved);
                module.set_operand(step, operand, moved);
            }
            ty = module.types.element(ty, index).unwrap_or(ty);
        }
    }
    let declared = module.ty(var);
    let ty = module.types.with_innermost(declared, block);
    module.set_ty(var, ty);
    for (&pointer, step) in pointers[1..].iter().zip(steps) {
        let operands = module.operands_vec(step);
        if let Ok(ty) = module.infer(module.op(step), &operands) {
            module.set_ty(pointer, ty);
        }
    }
}

/// Gives a block a struct of its own. `blocks` counts those that have each struct.
fn rename_block(
    module: &mut Module,
    var: ValueId,
    name_for: impl FnOnce(Option<&Name>) -> String,
    blocks: &mut FxHashMap<TypeId, u32>,
) {
    let old = module.types.innermost(module.content_ty(var));
    let Some(block) = module.types.as_struct(old).cloned() else {
        return;
    };
    let stem = name_for(block.name.as_ref());
    let mut new = module
        .types
        .structure(Some(stem.as_str().into()), block.members.clone());
    let count = blocks.entry(new).or_insert(0);
    if *count > 0 {
        new = module.types.structure(
            Some(format!("{stem}_{count}").into()),
            block.members.clone(),
        );
    }
    *count += 1;
    let mut pointers = vec![var];
    while let Some(pointer) = pointers.pop() {
        let declared = module.ty(pointer);
        let ty = module.types.with_innermost(declared, new);
        module.set_ty(pointer, ty);
        let derived = module
            .uses(pointer)
            .filter_map(|user| module.result(user.inst));
        let is_to_block = |&it: &ValueId| {
            module
                .pointer(it)
                .is_some_and(|it| module.types.innermost(it.pointee) == old)
        };
        pointers.extend(derived.filter(is_to_block));
    }
}
