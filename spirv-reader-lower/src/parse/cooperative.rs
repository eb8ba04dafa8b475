//! Cooperative matrices. Most of their ops share an opcode with those on vectors.

use orchil_core_ir::{
    ComponentOp, CooperativeMatrix, Major, MatrixUse, Op as Ir, ProductFlags, Type, TypeId, ValueId,
};
use spirv::{CooperativeMatrixLayout as Layout, CooperativeMatrixUse as Use, Op, Scope};

use super::arithmetic::Sign::{self, OfResult, Signed, Unsigned};
use super::table::{Form, Row};
use super::words::Instruction;
use super::{Parser, memory};
use crate::error::{Error, Result};

/// Takes an operand that chooses among forms, and so must be known now.
fn choice(p: &Parser<'_>, instruction: &mut Instruction<'_>) -> Result<u32> {
    let number = p.b.module.constant_u32(p.defined_value(instruction.id()?)?);
    number.ok_or_else(|| {
        Error::unsupported("a specialized scope, use or layout of a cooperative matrix")
    })
}

/// Reads `OpTypeCooperativeMatrixKHR`.
pub(super) fn matrix_type(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<Type> {
    let scalar = p.declared_type(instruction.id()?)?.ty.as_scalar();
    let scalar = scalar.ok_or_else(|| Error::invalid("a cooperative matrix must hold scalars"))?;
    if choice(p, instruction)? != Scope::Subgroup as u32 {
        return Err(Error::unsupported(
            "cooperative matrices that are wider than a subgroup",
        ));
    }
    let mut size = || p.extent(p.defined_value(instruction.id()?)?);
    let (rows, columns) = (size()?, size()?);
    let usage = match Use::from_u32(choice(p, instruction)?) {
        Some(Use::MatrixAKHR) => MatrixUse::A,
        Some(Use::MatrixBKHR) => MatrixUse::B,
        Some(Use::MatrixAccumulatorKHR) => MatrixUse::Accumulator,
        None => return Err(Error::invalid("a cooperative matrix has an unknown use")),
    };
    p.has_cooperative_matrices = true;
    Ok(Type::CooperativeMatrix(CooperativeMatrix::new(
        scalar, rows, columns, usage,
    )))
}

fn major(p: &Parser<'_>, instruction: &mut Instruction<'_>) -> Result<Major> {
    match Layout::from_u32(choice(p, instruction)?) {
        Some(Layout::RowMajorKHR) => Ok(Major::Row),
        Some(Layout::ColumnMajorKHR) => Ok(Major::Column),
        _ => Err(Error::unsupported(
            "a vendor's layout of a cooperative matrix",
        )),
    }
}

pub(super) fn load(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let pointer = p.pointer(instruction.id()?)?;
    let (major, stride) = (major(p, instruction)?, p.operand(instruction)?);
    memory::apply_memory_operands(p, pointer, instruction)?;
    Ok(p.b.typed(Ir::CooperativeLoad(major), ty, &[pointer, stride]))
}

pub(super) fn store(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let (pointer, matrix) = (p.pointer(instruction.id()?)?, p.operand(instruction)?);
    let (major, stride) = (major(p, instruction)?, p.operand(instruction)?);
    memory::apply_memory_operands(p, pointer, instruction)?;
    p.b.effect(Ir::CooperativeStore(major), &[pointer, stride, matrix]);
    Ok(())
}

pub(super) fn mul_add(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let operands = [
        p.operand(instruction)?,
        p.operand(instruction)?,
        p.operand(instruction)?,
    ];
    let mask = instruction.optional_word().unwrap_or(0);
    // The IR's flags have the same bits.
    let flags = u8::try_from(mask).ok().and_then(ProductFlags::from_bits);
    let flags = flags
        .ok_or_else(|| Error::unsupported(format!("the cooperative matrix operands {mask:#x}")))?;
    Ok(p.b.typed(Ir::CooperativeMulAdd(flags), ty, &operands))
}

pub(super) fn length(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let matrix = p.value_type(instruction.id()?)?;
    matrix_of(p, matrix)?;
    let any = p.b.module.zero(matrix);
    Ok(apply(p, ComponentOp::Length, ty, &[any]))
}

/// Builds a matrix from its one constituent.
pub(super) fn splat(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let scalar = p.operand(instruction)?;
    Ok(match p.b.module.is_zero(scalar) {
        true => p.b.module.zero(ty),
        false => apply(p, ComponentOp::Splat, ty, &[scalar]),
    })
}

/// How an opcode works on components: the op, and how it sees its operands and its result.
struct Meaning {
    op: ComponentOp,
    from: Sign,
    to: Sign,
}

fn meaning(op: Op) -> Option<Meaning> {
    use ComponentOp as C;
    let (op, from, to) = match op {
        Op::FNegate | Op::SNegate => (C::Neg, OfResult, OfResult),
        Op::FAdd | Op::IAdd => (C::Add, OfResult, OfResult),
        Op::FSub | Op::ISub => (C::Sub, OfResult, OfResult),
        Op::FMul | Op::IMul => (C::Mul, OfResult, OfResult),
        Op::FDiv => (C::Div, OfResult, OfResult),
        Op::SDiv => (C::Div, Signed, Signed),
        Op::UDiv => (C::Div, Unsigned, Unsigned),
        Op::MatrixTimesScalar => (C::Scale, OfResult, OfResult),
        Op::FConvert | Op::SConvert | Op::ConvertSToF | Op::ConvertFToS => {
            (C::Convert, Signed, Signed)
        }
        Op::UConvert | Op::ConvertUToF | Op::ConvertFToU => (C::Convert, Unsigned, Unsigned),
        Op::Bitcast => (C::Bitcast, OfResult, OfResult),
        _ => return None,
    };
    Some(Meaning { op, from, to })
}

/// The row for an instruction that is arithmetic on cooperative matrices.
pub(super) fn row(p: &Parser<'_>, mut instruction: Instruction<'_>) -> Option<Row> {
    meaning(instruction.op).filter(|_| p.has_cooperative_matrices)?;
    let ty = p.value_type(instruction.id().ok()?).ok()?;
    p.b.module.types.as_cooperative(ty)?;
    Some(Row::Value(Form::Custom(arithmetic)))
}

fn arithmetic(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let Some(Meaning { op, from, to }) = meaning(instruction.op) else {
        return Err(Error::invalid("the op takes no cooperative matrix"));
    };
    let computed = with_sign(p, ty, to)?;
    let mut operands = p.operands(instruction)?;
    for operand in &mut operands {
        let own = p.ty(*operand);
        let Some(matrix) = p.b.module.types.as_cooperative(own) else {
            continue;
        };
        if matrix.usage != matrix_of(p, ty)?.usage {
            return Err(Error::unsupported(
                "changing the use of a cooperative matrix",
            ));
        }
        let wanted = match op {
            ComponentOp::Convert | ComponentOp::Bitcast => with_sign(p, own, from)?,
            _ => computed,
        };
        *operand = cast(p, wanted, *operand);
    }
    let result = apply(p, op, computed, &operands);
    Ok(cast(p, ty, result))
}

fn matrix_of(p: &Parser<'_>, ty: TypeId) -> Result<CooperativeMatrix> {
    let matrix = p.b.module.types.as_cooperative(ty);
    matrix.ok_or_else(|| Error::invalid("the type must be a cooperative matrix"))
}

fn with_sign(p: &mut Parser<'_>, ty: TypeId, sign: Sign) -> Result<TypeId> {
    let matrix = matrix_of(p, ty)?;
    let scalar = sign
        .on(TypeId::of(matrix.scalar))
        .as_scalar()
        .unwrap_or(matrix.scalar);
    Ok((p.b.module.types).intern(Type::CooperativeMatrix(matrix.with_scalar(scalar))))
}

fn cast(p: &mut Parser<'_>, ty: TypeId, matrix: ValueId) -> ValueId {
    match p.ty(matrix) == ty {
        true => matrix,
        false => apply(p, ComponentOp::Bitcast, ty, &[matrix]),
    }
}

fn apply(p: &mut Parser<'_>, op: ComponentOp, ty: TypeId, operands: &[ValueId]) -> ValueId {
    p.b.typed(Ir::CooperativeComponents(op), ty, operands)
}
