//! Which operands the dialect's ops take, and what they give.

use orchil_core_ir::Pattern::{AnyPointer, Is, Query, T, Void};
use orchil_core_ir::{
    AddressSpace, Application, Checked, Class, DialectType, Pointer, Rule, Scalar, Type, TypeError,
    TypeId,
};

use super::{
    ARGUMENT, ATOMIC, INTERPOLANT, LINEAR_INTERPOLANT, MESH, MESH_GRID, PACKED, RAY, SPARSE_COLOR,
    TEXTURE_OPTION,
};

pub(super) const INTEGERS: Rule = Rule::generic(Class::INTEGER, &[T], T);
pub(super) const NUMBERS: Rule = Rule::generic(Class::NUMBER, &[T], T);
pub(super) const FROM_LANE: Rule =
    Rule::generic(Class::NUMBER, &[T, Is(TypeId::of(Scalar::U16))], T);
pub(super) const BALLOT: Rule = Rule::fixed(&[Is(TypeId::BOOL)], Is(TypeId::of(Scalar::U64)));
pub(super) const POSITION: Rule =
    Rule::fixed(&[Is(TypeId::U32)], Is(TypeId::vector(Scalar::F32, 2)));
pub(super) const COUNT: Rule = Rule::fixed(&[], Is(TypeId::U32));
pub(super) const BARRIER: Rule = Rule::fixed(&[Is(TypeId::U32)], Void);
pub(super) const OPTION: Rule = Rule::Custom(texture_option);
pub(super) const ON_TEXTURE: Rule = Rule::Custom(on_texture);
pub(super) const ON_ATOMIC: Rule = Rule::Custom(on_atomic);
pub(super) const ON_INTERPOLANT: Rule = Rule::Custom(on_interpolant);
pub(super) const SAME_SPACE: Rule = Rule::Custom(reinterpret);
pub(super) const OF_CHOICES: Rule = Rule::Custom(pick);
pub(super) const OF_LANE: Rule = Rule::Custom(lane);
pub(super) const OF_BYTE: Rule = Rule::Custom(byte_at);
pub(super) const OF_ARGUMENT: Rule = Rule::Custom(resolve);
pub(super) const AT_ADDRESS: Rule = Rule::Custom(device_pointer);
pub(super) const UNPACKS: Rule = Rule::Custom(load_packed);
pub(super) const PACKS: Rule = Rule::Custom(store_packed);
pub(super) const SPLITS_FLOAT: Rule = Rule::Custom(frexp);
pub(super) const ON_SPARSE_COLOR: Rule = Rule::Custom(resident);
pub(super) const ON_MESH: Rule = Rule::Custom(on_mesh);
pub(super) const ON_MESH_GRID: Rule = Rule::Custom(on_mesh_grid);
pub(super) const ON_QUERY: Rule = Rule::Custom(on_query);
pub(super) const TESTS_QUERY: Rule = Rule::fixed(&[Query], Is(TypeId::BOOL));
pub(super) const SETS_PARAMETER: Rule = Rule::fixed(&[AnyPointer], Void);
pub(super) const OF_RAY: Rule = Rule::Custom(ray);

/// The argument of `ty`, if it is the dialect type `kind`.
fn argument(app: &Application<'_>, ty: TypeId, kind: &DialectType) -> Option<TypeId> {
    match app.module.types[ty] {
        Type::Dialect(found, argument) if found == kind => argument,
        _ => None,
    }
}

fn reinterpret(app: &Application<'_>) -> Checked {
    app.exactly::<1>()?;
    let space = app.pointer(0)?.space;
    match app.module.types.as_pointer(app.declared) {
        Some(result) if result.space == space => Ok(app.declared.into()),
        _ => Err(TypeError::Result("a pointer into the same address space")),
    }
}

fn pick(app: &Application<'_>) -> Checked {
    app.require(0, Class::INTEGER.matches(app.operand(0)?, 1), "an integer")?;
    let ty = app.operand(1)?;
    for index in 1..app.operands.len() {
        app.pointer(index)?;
        app.require(index, app.operand(index)? == ty, "like operand 1")?;
    }
    Ok(ty.into())
}

fn packed_vector(app: &Application<'_>) -> Result<TypeId, TypeError> {
    argument(app, app.pointer(0)?.pointee, &PACKED).ok_or(TypeError::Operand {
        index: 0,
        expected: "a pointer to a packed vector",
    })
}

fn lane(app: &Application<'_>) -> Checked {
    let [_, index] = app.exactly()?;
    app.require(1, Class::INTEGER.matches(index, 1), "an integer")?;
    let pointer = app.pointer(0)?;
    let vector = packed_vector(app).unwrap_or(pointer.pointee);
    app.require(0, vector.width() > 1, "a pointer to a vector")?;
    let pointee = app.module.types.element(vector, 0).unwrap_or(vector);
    Ok(Type::Pointer(Pointer { pointee, ..pointer }).into())
}

fn byte_at(app: &Application<'_>) -> Checked {
    let [_, offset] = app.exactly()?;
    app.require(1, offset == TypeId::U32, "a u32")?;
    let (pointer, pointee) = (app.pointer(0)?, TypeId::of(Scalar::U8));
    Ok(Type::Pointer(Pointer { pointee, ..pointer }).into())
}

fn resolve(app: &Application<'_>) -> Checked {
    app.exactly::<1>()?;
    let expected = "a pointer to a member of an argument buffer";
    let held = argument(app, app.pointer(0)?.pointee, &ARGUMENT);
    let held = held.ok_or(TypeError::Operand { index: 0, expected })?;
    let space = AddressSpace::Handle;
    let to_handle = Pointer {
        space,
        pointee: held,
        access: space.default_access(),
    };
    Ok(Type::Pointer(app.module.types.as_pointer(held).unwrap_or(to_handle)).into())
}

fn device_pointer(app: &Application<'_>) -> Checked {
    let [address] = app.exactly()?;
    app.require(0, address == TypeId::of(Scalar::U64), "a u64")?;
    match app.module.types.as_pointer(app.declared) {
        Some(result) if result.space == AddressSpace::Physical => Ok(app.declared.into()),
        _ => Err(TypeError::Result("a pointer into `physical` memory")),
    }
}

fn load_packed(app: &Application<'_>) -> Checked {
    app.exactly::<1>()?;
    Ok(packed_vector(app)?.into())
}

fn store_packed(app: &Application<'_>) -> Checked {
    let [_, value] = app.exactly()?;
    app.require(1, value == packed_vector(app)?, "the same vector, unpacked")?;
    Ok(TypeId::VOID.into())
}

fn frexp(app: &Application<'_>) -> Checked {
    let [ty, _] = app.exactly()?;
    app.lanes(0, Class::FLOAT)?;
    let fits = app.pointer(1)?.pointee.width() == ty.width();
    app.require(1, fits, "a pointer to as many components")?;
    Ok(ty.into())
}

fn texture_option(app: &Application<'_>) -> Checked {
    app.lanes(0, Class::NUMBER)?;
    Ok(Type::Dialect(&TEXTURE_OPTION, None).into())
}

fn resident(app: &Application<'_>) -> Checked {
    let [ty] = app.exactly()?;
    let fits = app.module.types[ty] == Type::Dialect(&SPARSE_COLOR, None);
    app.require(0, fits, "a sparse colour")?;
    Ok(TypeId::BOOL.into())
}

/// The other operands are overloaded in too many ways to list; the C++ compiler checks them.
fn on_texture(app: &Application<'_>) -> Checked {
    let is_texture = matches!(app.module.types[app.operand(0)?], Type::Image(_));
    app.require(0, is_texture, "an image")?;
    Ok(app.declared.into())
}

fn on_atomic(app: &Application<'_>) -> Checked {
    let value = argument(app, app.pointer(0)?.pointee, &ATOMIC);
    app.require(0, value.is_some(), "a pointer to an atomic")?;
    let last = app.operands.len() - 1;
    let fits = last == 0 || Some(app.operand(last)?) == value;
    app.require(last, fits, "of the atomic's type")?;
    Ok(app.declared.into())
}

fn on_interpolant(app: &Application<'_>) -> Checked {
    let ty = app.operand(0)?;
    let value = argument(app, ty, &INTERPOLANT).or(argument(app, ty, &LINEAR_INTERPOLANT));
    let expected = "an interpolant";
    Ok(value
        .ok_or(TypeError::Operand { index: 0, expected })?
        .into())
}

fn on_mesh(app: &Application<'_>) -> Checked {
    app.require(0, argument(app, app.operand(0)?, &MESH).is_some(), "a mesh")?;
    app.require(1, app.operand(1)? == TypeId::U32, "a u32")?;
    Ok(TypeId::VOID.into())
}

fn on_mesh_grid(app: &Application<'_>) -> Checked {
    let [grid, counts] = app.exactly()?;
    let is_grid = app.module.types[grid] == Type::Dialect(&MESH_GRID, None);
    app.require(0, is_grid, "a mesh grid")?;
    app.require(1, counts == TypeId::vector(Scalar::U32, 3), "three u32")?;
    Ok(TypeId::VOID.into())
}

fn on_query(app: &Application<'_>) -> Checked {
    let is_query = app.module.types[app.pointer(0)?.pointee] == Type::RayQuery;
    app.require(0, is_query, "a pointer to a ray query")?;
    Ok(app.declared.into())
}

fn ray(app: &Application<'_>) -> Checked {
    let [origin, direction, ..] = app.exactly::<4>()?;
    app.require(0, Class::FLOAT.matches(origin, 3), "three floats")?;
    app.require(1, direction == origin, "three floats")?;
    Ok(Type::Dialect(&RAY, None).into())
}
