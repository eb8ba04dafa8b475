//! Rules for the ops that build composites and take them apart.

use orchil_core_type::{Pointer, Scalar, Type, TypeId, Vector};

use super::{Application, Checked, Class, Op, Swizzle, TypeError};
use crate::{Module, ValueId};

pub(super) fn copy(app: &Application<'_>) -> Checked {
    let [ty] = app.exactly()?;
    Ok(ty.into())
}

pub(super) fn select(app: &Application<'_>) -> Checked {
    let [condition, if_true, if_false] = app.exactly()?;
    let fits = condition == TypeId::BOOL || condition == if_true.with_scalar(Scalar::Bool);
    app.require(0, fits, "a boolean, or one for each component")?;
    app.require(1, app.module.types.is_data(if_true), "data")?;
    app.require(2, if_false == if_true, "of the type of operand 1")?;
    Ok(if_true.into())
}

/// The type that one index selects within `ty`.
#[inline]
pub(super) fn selected(module: &Module, ty: TypeId, index: ValueId) -> Option<TypeId> {
    // An index that is not constant becomes one that no struct has, so only arrays, matrices and
    // vectors accept it.
    (module.types).element(ty, module.constant_u32(index).unwrap_or(u32::MAX))
}

/// The type that the operands from `first` on select within `ty`.
fn descend(app: &Application<'_>, mut ty: TypeId, first: usize) -> Result<TypeId, TypeError> {
    for (index, &value) in app.operands.iter().enumerate().skip(first) {
        let is_integer = Class::INTEGER.matches(app.module.ty(value), 1);
        app.require(index, is_integer, "an integer")?;
        let expected = "an index into a composite, constant and in range for a struct";
        ty = selected(app.module, ty, value).ok_or(TypeError::Operand { index, expected })?;
    }
    Ok(ty)
}

pub(super) fn access(app: &Application<'_>) -> Checked {
    let base = app.operand(0)?;
    match app.module.types[base] {
        Type::Pointer(pointer) => {
            let pointee = descend(app, pointer.pointee, 1)?;
            Ok(Type::Pointer(Pointer { pointee, ..pointer }).into())
        }
        _ => Ok(descend(app, base, 1)?.into()),
    }
}

pub(super) fn insert(app: &Application<'_>) -> Checked {
    let (composite, part) = (app.operand(0)?, app.operand(1)?);
    app.operand(2)?;
    app.require(0, app.module.types.is_data(composite), "data")?;
    let fits = descend(app, composite, 2)? == part;
    app.require(1, fits, "of the type that the indices select")?;
    Ok(composite.into())
}

/// Whether the operands are the components of a vector, or one scalar for all of them.
#[inline]
pub(super) fn fills_vector(module: &Module, operands: &[ValueId], vector: Vector) -> bool {
    let (first, mut width, mut fits) = (TypeId::of(vector.scalar).index(), 0, true);
    for &operand in operands {
        // The ids of a scalar's vectors directly follow its own.
        let more = module.ty(operand).index().wrapping_sub(first);
        fits &= more < 4;
        width += more % 4 + 1;
    }
    fits && (width == 1 || width == usize::from(vector.width))
}

pub(super) fn construct(app: &Application<'_>) -> Checked {
    let types = &app.module.types;
    if let Type::Vector(vector) = types[app.declared] {
        if fills_vector(app.module, app.operands, vector) {
            return Ok(app.declared.into());
        }
        for index in 0..app.operands.len() {
            app.lanes(index, Class::of(vector.scalar))?;
        }
        return Err(TypeError::OperandCount);
    }
    let count = types
        .element_count(app.declared)
        .filter(|_| types.is_data(app.declared) && types.plain(app.declared) == app.declared)
        .ok_or(TypeError::Result(
            "a composite of known length without a layout",
        ))?;
    if app.operands.len() != count as usize {
        return Err(TypeError::OperandCount);
    }
    for index in 0..app.operands.len() {
        let fits = types.element(app.declared, index as u32) == Some(app.operand(index)?);
        app.require(index, fits, "of the type of that part of the result")?;
    }
    Ok(app.declared.into())
}

/// The type of a swizzle, if a vector has its components.
#[inline]
pub(super) fn swizzled(vector: Vector, swizzle: Swizzle) -> Option<TypeId> {
    let fits = vector.width > 1 && swizzle.padded().into_iter().fold(0, u8::max) < vector.width;
    fits.then(|| TypeId::vector(vector.scalar, swizzle.components().len() as u8))
}

pub(super) fn swizzle(app: &Application<'_>) -> Checked {
    let Op::Swizzle(swizzle) = app.op else {
        return Err(TypeError::Immediate("a swizzle needs components"));
    };
    app.exactly::<1>()?;
    let ty = swizzled(app.lanes(0, Class::ANY)?, swizzle);
    let (index, expected) = (0, "a vector that has those components");
    Ok(ty.ok_or(TypeError::Operand { index, expected })?.into())
}
