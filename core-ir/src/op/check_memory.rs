//! Rules for variables and the ops that go through pointers.

use orchil_core_type::{AddressSpace, Extent, Scalar, Type, TypeId};

use super::{Application, AtomicOp, Checked, Class, Op, TypeError};

pub(super) fn var(app: &Application<'_>) -> Checked {
    let types = &app.module.types;
    let pointer = types.as_pointer(app.declared);
    let pointer = pointer.ok_or(TypeError::Result("a pointer"))?;
    if !app.operands.is_empty() {
        let [initial] = app.exactly()?;
        let fits = initial == types.plain(pointer.pointee) && types.is_data(initial);
        app.require(0, fits, "data of the variable's type")?;
    }
    Ok(app.declared.into())
}

pub(super) fn spec_constant(app: &Application<'_>) -> Checked {
    let [ty] = app.exactly()?;
    let fits = app.module.constant_bits(app.operands[0]).is_some();
    app.require(0, fits, "a scalar constant")?;
    Ok(ty.into())
}

pub(super) fn load(app: &Application<'_>) -> Checked {
    app.exactly::<1>()?;
    let (types, pointer) = (&app.module.types, app.pointer(0)?);
    app.require(0, pointer.access.can_read(), "a pointer that can be read")?;
    app.require(
        0,
        types.is_sized(pointer.pointee),
        "a pointer to a sized type",
    )?;
    Ok(types.plain(pointer.pointee).into())
}

pub(super) fn store(app: &Application<'_>) -> Checked {
    let [_, value] = app.exactly()?;
    let (types, pointer) = (&app.module.types, app.pointer(0)?);
    app.require(
        0,
        pointer.access.can_write(),
        "a pointer that can be written",
    )?;
    let fits = value == types.plain(pointer.pointee) && types.is_data(value);
    app.require(1, fits, "data of the pointee's type")?;
    Ok(TypeId::VOID.into())
}

pub(super) fn array_length(app: &Application<'_>) -> Checked {
    app.exactly::<1>()?;
    let pointer = app.pointer(0)?;
    let array = app.module.types.as_array(pointer.pointee);
    let is_bound = pointer.space.is_buffer() && pointer.space != AddressSpace::Physical;
    let fits = is_bound && array.is_some_and(|a| a.length == Extent::Open);
    app.require(0, fits, "a pointer to an open array in a buffer")?;
    Ok(TypeId::U32.into())
}

pub(super) fn dereference(app: &Application<'_>) -> Checked {
    let [address] = app.exactly()?;
    app.require(0, address == TypeId::ADDRESS, "an address")?;
    if !matches!(app.op, Op::Dereference(bytes) if bytes.is_power_of_two()) {
        return Err(TypeError::Immediate("an alignment is a power of two"));
    }
    match app.module.types.as_pointer(app.declared) {
        Some(pointer) if pointer.space == AddressSpace::Physical => Ok(app.declared.into()),
        _ => Err(TypeError::Result("a pointer into `physical` memory")),
    }
}

pub(super) fn step_address(app: &Application<'_>) -> Checked {
    let [address, count] = app.exactly()?;
    app.require(0, address == TypeId::ADDRESS, "an address")?;
    let fits = matches!(count.as_scalar(), Some(Scalar::I32 | Scalar::I64));
    app.require(1, fits, "an i32 or an i64")?;
    match app.op {
        Op::StepAddress(1..) => Ok(address.into()),
        _ => Err(TypeError::Immediate("a stride is at least one byte")),
    }
}

pub(super) fn interpolate(app: &Application<'_>) -> Checked {
    let pointer = app.pointer(0)?;
    let floats = Class::FLOAT.matches(pointer.pointee, pointer.pointee.width());
    let fits = pointer.space == AddressSpace::Input && floats;
    app.require(0, fits, "a pointer to input floats")?;
    match app.op {
        Op::InterpolateAtSample => {
            let [_, sample] = app.exactly()?;
            app.require(1, Class::INTEGER.matches(sample, 1), "an integer")?;
        }
        Op::InterpolateAtOffset => {
            let [_, offset] = app.exactly()?;
            app.require(1, Class::FLOAT.matches(offset, 2), "two floats")?;
        }
        _ => {
            app.exactly::<1>()?;
        }
    }
    Ok(pointer.pointee.into())
}

pub(super) fn atomic(app: &Application<'_>) -> Checked {
    let Op::Atomic(atomic) = app.op else {
        return Err(TypeError::Immediate("an atomic needs an operation"));
    };
    let (class, values) = match atomic.op {
        AtomicOp::Load => (Class::NUMBER, 0),
        AtomicOp::Store | AtomicOp::Exchange | AtomicOp::Add => (Class::NUMBER, 1),
        AtomicOp::CompareExchange => (Class::NUMBER, 2),
        AtomicOp::FloatMin | AtomicOp::FloatMax => (Class::FLOAT, 1),
        _ => (Class::INTEGER, 1),
    };
    let pointer = app.pointer(0)?;
    let fits = class.matches(pointer.pointee, 1);
    app.require(0, fits, "a pointer to a number that this atomic takes")?;
    let allowed = values == 0 || pointer.access.can_write();
    app.require(0, allowed, "a pointer that can be written")?;
    if app.operands.len() != values + 1 {
        return Err(TypeError::OperandCount);
    }
    for index in 1..=values {
        let fits = app.operand(index)? == pointer.pointee;
        app.require(index, fits, "of the pointee's type")?;
    }
    match atomic.op {
        AtomicOp::Store => Ok(TypeId::VOID.into()),
        _ => Ok(pointer.pointee.into()),
    }
}

pub(super) fn ray_query(app: &Application<'_>) -> Checked {
    let (Op::RayQueryCandidate(field) | Op::RayQueryCommitted(field)) = app.op else {
        return Err(TypeError::Immediate("a ray query needs a field"));
    };
    app.exactly::<1>()?;
    let fits = app.module.types[app.pointer(0)?.pointee] == Type::RayQuery;
    app.require(0, fits, "a pointer to a ray query")?;
    Ok(field.ty().into())
}
