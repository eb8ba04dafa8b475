//! The immediates and the rules of the ops on cooperative matrices.

use bitflags::bitflags;
use orchil_core_type::{AddressSpace, CooperativeMatrix, Extent, MatrixUse, TypeId, named_enum};

use super::{Application, Checked, Class, Op, TypeError};

named_enum! {
    /// What each invocation does with its own components of a cooperative matrix.
    #[non_exhaustive]
    pub enum ComponentOp {
        /// A scalar: the matrix that has it everywhere.
        Splat = "splat",
        /// How many components the invocation holds of any matrix of the operand's type.
        Length = "length",
        Neg = "neg",
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        Div = "div",
        /// A matrix and a scalar to multiply it by.
        Scale = "scale",
        /// Between integers it changes the width, and an unsigned one stays unsigned.
        Convert = "convert",
        Bitcast = "bitcast",
    }
}

bitflags! {
    /// How a product of cooperative matrices treats integers, whatever their types say.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ProductFlags: u8 {
        /// The first factor is signed.
        const A_SIGNED = 1;
        /// The second factor is signed.
        const B_SIGNED = 1 << 1;
        /// The addend is signed.
        const C_SIGNED = 1 << 2;
        /// The result is signed.
        const RESULT_SIGNED = 1 << 3;
        /// The addition saturates.
        const SATURATING = 1 << 4;
    }
}

fn operand(app: &Application<'_>, index: usize) -> Result<CooperativeMatrix, TypeError> {
    let expected = "a cooperative matrix";
    let matrix = app.module.types.as_cooperative(app.operand(index)?);
    matrix.ok_or(TypeError::Operand { index, expected })
}

fn declared(app: &Application<'_>) -> Result<CooperativeMatrix, TypeError> {
    let matrix = app.module.types.as_cooperative(app.declared);
    matrix.ok_or(TypeError::Result("a cooperative matrix"))
}

/// Checks the pointer and the stride that a load or store starts with.
fn place(app: &Application<'_>) -> Result<(), TypeError> {
    use AddressSpace::{Physical, Storage, Workgroup};
    let pointer = app.pointer(0)?;
    let is_allowed = match app.op {
        Op::CooperativeLoad(_) => pointer.access.can_read(),
        _ => pointer.access.can_write(),
    };
    let fits = is_allowed
        && matches!(pointer.space, Storage | Physical | Workgroup)
        && Class::NUMBER.admits(pointer.pointee);
    app.require(
        0,
        fits,
        "a pointer to numbers in a storage buffer or workgroup memory that allows the access",
    )?;
    app.require(1, Class::INTEGER.matches(app.operand(1)?, 1), "an integer")
}

pub(super) fn load(app: &Application<'_>) -> Checked {
    app.exactly::<2>()?;
    place(app)?;
    declared(app)?;
    Ok(app.declared.into())
}

pub(super) fn store(app: &Application<'_>) -> Checked {
    app.exactly::<3>()?;
    place(app)?;
    operand(app, 2)?;
    Ok(TypeId::VOID.into())
}

pub(super) fn mul_add(app: &Application<'_>) -> Checked {
    app.exactly::<3>()?;
    let (a, b, c) = (operand(app, 0)?, operand(app, 1)?, operand(app, 2)?);
    // Specialized sizes are compared once they are known.
    let may_equal = |x: Extent, y: Extent| x.fixed().zip(y.fixed()).is_none_or(|(x, y)| x == y);
    app.require(0, a.usage == MatrixUse::A, "a first factor")?;
    let fits = b.usage == MatrixUse::B && may_equal(a.columns, b.rows);
    app.require(
        1,
        fits,
        "a second factor with a row for each column of the first",
    )?;
    let is_product = |it: CooperativeMatrix| {
        it.usage == MatrixUse::Accumulator
            && may_equal(it.rows, a.rows)
            && may_equal(it.columns, b.columns)
    };
    app.require(2, is_product(c), "an accumulator of the product's shape")?;
    match is_product(declared(app)?) {
        true => Ok(app.declared.into()),
        false => Err(TypeError::Result("an accumulator of the product's shape")),
    }
}

pub(super) fn components(app: &Application<'_>) -> Checked {
    let Op::CooperativeComponents(op) = app.op else {
        return Err(TypeError::Immediate("it needs an op for the components"));
    };
    let expected = match op {
        ComponentOp::Splat => {
            let [scalar] = app.exactly()?;
            app.require(
                0,
                scalar.as_scalar() == Some(declared(app)?.scalar),
                "one component",
            )?;
            return Ok(app.declared.into());
        }
        ComponentOp::Convert | ComponentOp::Bitcast => return conversion(app, op),
        ComponentOp::Length | ComponentOp::Neg => None,
        ComponentOp::Scale => Some(TypeId::of(operand(app, 0)?.scalar)),
        _ => Some(app.operand(0)?),
    };
    operand(app, 0)?;
    match expected {
        Some(ty) => app.require(
            1,
            app.exactly::<2>()?[1] == ty,
            "of the type that the op takes there",
        )?,
        None => _ = app.exactly::<1>()?,
    }
    match op {
        ComponentOp::Length => Ok(TypeId::U32.into()),
        _ => Ok(app.operand(0)?.into()),
    }
}

fn conversion(app: &Application<'_>, op: ComponentOp) -> Checked {
    app.exactly::<1>()?;
    let (from, to) = (operand(app, 0)?, declared(app)?);
    let (old, new) = (from.scalar, to.scalar);
    let fits = match op {
        ComponentOp::Bitcast => old.bits() == new.bits(),
        _ if old.is_integer() && new.is_integer() => {
            old.bits() != new.bits() && (old.is_signed() || !new.is_signed())
        }
        _ => old != new,
    };
    match fits && from.with_scalar(new) == to {
        true => Ok(app.declared.into()),
        false => Err(TypeError::Result(
            "the same matrix with components that the op can make",
        )),
    }
}
