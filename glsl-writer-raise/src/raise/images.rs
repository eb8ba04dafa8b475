//! Leaves the image accesses that GLSL has functions for, and says how each storage image is used.
//!
//! ```text
//! image_load<offset> %image, %at, %by               image_load %image, (add %at, %by)
//! image_sample<compare, lod> %layers, …, 0.0f  =>   image_sample<compare, gradients> %layers, …, 0, 0
//! ```

use orchil_core_ir::{
    AddressSpace, Builder, Dimension, Gradients, Image, ImageArguments, ImageUsage, InstId, Module,
    Op, Opcode, Precision, Scalar, TypeId, ValueId,
};
use orchil_core_transform::{Derived, Error};
use smallvec::SmallVec;

use super::buffers::gather_qualifiers;
use crate::dialect::{READ_ONLY, WRITE_ONLY, mark};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_storage = |&var: &ValueId| {
        let image = module
            .types
            .as_image(module.types.innermost(module.content_ty(var)));
        image.is_some_and(|image| image.usage != ImageUsage::Sampled)
    };
    let handles = module.module_vars_in(AddressSpace::Handle);
    for var in handles.filter(is_storage).collect::<SmallVec<[_; 4]>>() {
        gather_qualifiers(module, var);
        mark_access(module, var);
    }
    for inst in module.find_codes(&[Opcode::ImageLoad, Opcode::ImageSample]) {
        rewrite(module, inst);
    }
    Ok(())
}

/// OpenGL ES lets most formats be only read or only written, which sources seldom say.
fn mark_access(module: &mut Module, var: ValueId) {
    let (mut reads, mut writes) = (false, false);
    for user in Derived::of(module, var).uses {
        let op = module.op(user.inst);
        reads |= matches!(op, Op::ImageLoad(_) | Op::TexelPointer);
        writes |= matches!(op, Op::ImageStore(_) | Op::TexelPointer);
    }
    for (is_used, attribute) in [(reads, &WRITE_ONLY), (writes, &READ_ONLY)] {
        if !is_used {
            mark(module.attributes_mut(var), attribute);
        }
    }
}

/// Whether a compared sample has options for which core GLSL has no function on this image.
pub(super) fn lacks_shadow_form(image: Image, arguments: &ImageArguments) -> bool {
    let has_layers = image.arrayed && image.dimension != Dimension::D1;
    let has_offset = arguments.offset.is_some() && arguments.gradients.is_none();
    arguments.compare.is_some()
        && match arguments.lod {
            Some(_) => has_layers || image.dimension == Dimension::Cube,
            None => has_layers && (arguments.bias.is_some() || has_offset),
        }
}

fn rewrite(module: &mut Module, inst: InstId) -> Option<()> {
    let op = module.op(inst);
    let mut arguments = ImageArguments::decode(op, module.operands(inst))?;
    let image = module.types.as_image(module.ty(arguments.image))?;
    let b = &mut Builder::before(module, inst);
    let with_operands: fn(_) -> Op = if matches!(op, Op::ImageLoad(_)) {
        let offset = arguments.offset.take()?;
        arguments.coordinate = displace(b, arguments.coordinate, offset);
        Op::ImageLoad
    } else {
        let takes_gradients = image.sample_coordinates() < 4;
        (takes_gradients && lacks_shadow_form(image, &arguments)).then_some(())?;
        arguments.gradients = Some(gradients(b, image, &arguments)?);
        (arguments.lod, arguments.bias) = (None, None);
        Op::ImageSample
    };
    let (present, operands) = arguments.encode();
    module.set_op(inst, with_operands(present));
    module.set_operands(inst, &operands);
    Some(())
}

fn displace(b: &mut Builder<'_>, coordinate: ValueId, offset: ValueId) -> ValueId {
    let ty = b.ty(coordinate).with_scalar(Scalar::I32);
    let mut offset = b.convert(b.ty(offset).with_scalar(Scalar::I32), offset);
    if b.ty(offset) != ty {
        let layer = b.value(0);
        offset = b.construct(ty, &[offset, layer]);
    }
    let coordinate = b.convert(ty, coordinate);
    b.add(coordinate, offset)
}

/// The gradients that choose the same level: none for level 0, or else those of the coordinate.
fn gradients(b: &mut Builder<'_>, image: Image, arguments: &ImageArguments) -> Option<Gradients> {
    let axes = image.axes();
    if let Some(lod) = arguments.lod {
        let zero = b.module.zero(TypeId::vector(Scalar::F32, axes));
        return b
            .module
            .is_zero(lod)
            .then_some(Gradients { x: zero, y: zero });
    }
    let position = b.swizzle(arguments.coordinate, &[0, 1, 2][..axes.into()]);
    let factor = arguments.bias.map(|bias| b.exp2(bias));
    let [x, y] = [Op::Dpdx, Op::Dpdy].map(|derivative| {
        let slope = b.op(derivative(Precision::Default), &[position]);
        factor.map_or(slope, |factor| b.scale(slope, factor))
    });
    Some(Gradients { x, y })
}
