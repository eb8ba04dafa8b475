//! Arithmetic. In SPIR-V the opcode says whether integers are signed; in the IR their type does.

use orchil_core_ir::{InstFlags, Op as Ir, Rule, Scalar, TypeId, ValueId};
use spirv::Op;

use super::words::Instruction;
use super::{Parser, Values};
use crate::error::{Error, Result};

/// The signedness that an op sees its operands with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Signed,
    Unsigned,
    /// It makes no difference, so that of the result.
    OfResult,
    /// It makes no difference, so that of the first operand.
    First,
}

impl Sign {
    /// `ty` with this signedness, if it holds integers and this names one.
    pub(super) fn on(self, ty: TypeId) -> TypeId {
        match (self, ty.lanes().filter(|lanes| lanes.scalar.is_integer())) {
            (Self::Signed, Some(lanes)) => ty.with_scalar(lanes.scalar.signed()),
            (Self::Unsigned, Some(lanes)) => ty.with_scalar(lanes.scalar.unsigned()),
            _ => ty,
        }
    }
}

impl Parser<'_> {
    /// The number as type `ty`, where the two differ only in signedness or in width. Anything else
    /// is invalid SPIR-V, and left for the validator to report.
    #[inline]
    pub(super) fn coerce(&mut self, value: ValueId, ty: TypeId) -> ValueId {
        match self.ty(value) == ty {
            true => value,
            false => self.change_type(value, ty),
        }
    }

    fn change_type(&mut self, value: ValueId, ty: TypeId) -> ValueId {
        let (Some(from), Some(to)) = (self.ty(value).lanes(), ty.lanes()) else {
            return value;
        };
        let are_integers = from.scalar.is_integer() && to.scalar.is_integer();
        let are_floats = from.scalar.is_float() && to.scalar.is_float();
        if from.width != to.width || !(are_integers || are_floats) {
            value
        } else if from.scalar.bits() == to.scalar.bits() {
            self.reinterpret(value, ty)
        } else {
            self.b.convert(ty, value)
        }
    }

    /// The integers with this signedness.
    pub(super) fn with_sign(&mut self, value: ValueId, sign: Sign) -> ValueId {
        self.coerce(value, sign.on(self.ty(value)))
    }

    /// A bit cast that makes no instruction for constant integers, or to undo another between them.
    fn reinterpret(&mut self, value: ValueId, ty: TypeId) -> ValueId {
        let module = &mut *self.b.module;
        let from = module.ty(value);
        if Sign::Signed.on(from) != Sign::Signed.on(ty) {
            return self.b.bitcast(ty, value);
        }
        if let Some(inst) = module.def(value)
            && let (Ir::Bitcast, &[original]) = (module.op(inst), module.operands(inst))
            && module.ty(original) == ty
            && module.flags(inst).is_empty()
        {
            return original;
        }
        if let Some(lanes) = ty.lanes().filter(|lanes| lanes.width > 1)
            && module.is_constant(value)
        {
            let parts = (0..lanes.width.into()).filter_map(|index| {
                let part = module.constant_part(value, index)?;
                Some(module.scalar_constant(lanes.scalar, module.constant_bits(part)?))
            });
            let parts: Values = parts.collect();
            return self.b.construct(ty, &parts);
        }
        self.b.bitcast(ty, value)
    }

    /// An op whose result type follows from its operands.
    pub(super) fn infer(&mut self, op: Ir, operands: &[ValueId]) -> Result<ValueId> {
        match self.b.module.infer(op, operands) {
            Ok(ty) => Ok(match *operands {
                [first, second] => self.b.append(op, ty, [first, second]),
                _ => self.b.typed(op, ty, operands),
            }),
            Err(fault) => Err(Error::invalid(format!("as `{}`, {fault}", op.name()))),
        }
    }

    /// The types of the two members of a result.
    pub(super) fn pair_types(&self, ty: TypeId) -> Result<[TypeId; 2]> {
        match self.b.module.types.members(ty) {
            [first, second] => Ok([first.ty, second.ty]),
            _ => Err(Error::invalid("the result must be a struct of two members")),
        }
    }

    /// A result of two members.
    pub(super) fn pair(&mut self, ty: TypeId, values: [ValueId; 2]) -> Result<ValueId> {
        let [first, second] = self.pair_types(ty)?;
        let parts = [
            self.coerce(values[0], first),
            self.coerce(values[1], second),
        ];
        Ok(self.b.construct(ty, &parts))
    }
}

/// Coerces operands to what the op's signature asks for, where its type variable is `generic`.
pub(super) fn fit_operands(p: &mut Parser<'_>, op: Ir, generic: TypeId, operands: &mut [ValueId]) {
    if let Rule::Signature {
        operands: patterns, ..
    } = op.info().rule
    {
        for (operand, pattern) in operands.iter_mut().zip(patterns) {
            if let Some(wanted) = pattern.resolve(generic) {
                *operand = p.coerce(*operand, wanted);
            }
        }
    }
}

/// Applies an op with a signedness, and gives the result as type `ty`.
pub(super) fn apply(
    p: &mut Parser<'_>,
    op: Ir,
    sign: Sign,
    ty: TypeId,
    operands: &mut [ValueId],
) -> Result<ValueId> {
    let generic = match operands.first() {
        Some(&first) if sign != Sign::OfResult => sign.on(p.ty(first)),
        _ => ty,
    };
    fit_operands(p, op, generic, operands);
    let result = p.infer(op, operands)?;
    Ok(p.coerce(result, ty))
}

pub(super) fn convert(
    p: &mut Parser<'_>,
    value: ValueId,
    from: Sign,
    ty: TypeId,
    to: Sign,
) -> ValueId {
    let value = p.with_sign(value, from);
    let converted = p.b.convert(to.on(ty), value);
    p.coerce(converted, ty)
}

pub(super) fn bitcast(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let value = p.operand(instruction)?;
    if ty.lanes().is_none() || !p.is_data(value) {
        return Err(Error::unsupported("a bit cast of a logical pointer"));
    }
    Ok(p.reinterpret(value, ty))
}

/// `OpFmaKHR` must round once, which is what a precise `fma` asks of a target.
pub(super) fn fused_multiply_add(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let operands = p.operands(instruction)?;
    p.b.flags |= InstFlags::PRECISE;
    Ok(p.b.typed(Ir::Fma, ty, &operands))
}

/// The sums, differences and products that give a second word.
pub(super) fn extended(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let sign = match instruction.op {
        Op::SMulExtended => Sign::Signed,
        _ => Sign::Unsigned,
    };
    let (x, y) = (p.operand(instruction)?, p.operand(instruction)?);
    let (x, y) = (p.with_sign(x, sign), p.with_sign(y, sign));
    let (low, overflows) = match instruction.op {
        Op::IAddCarry => {
            let sum = p.infer(Ir::Add, &[x, y])?;
            (sum, p.b.lt(sum, x))
        }
        Op::ISubBorrow => (p.infer(Ir::Sub, &[x, y])?, p.b.lt(x, y)),
        _ => {
            let words = [p.infer(Ir::Mul, &[x, y])?, p.b.mul_high(x, y)];
            return p.pair(ty, words);
        }
    };
    let [zero, one] = [0, 1].map(|bits| p.b.module.splat_bits(p.ty(x), bits));
    let high = p.b.select(overflows, one, zero);
    p.pair(ty, [low, high])
}

/// The dot products of integers, which widen their operands to the result first.
pub(super) fn integer_dot(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let signs = match instruction.op {
        Op::SDot | Op::SDotAccSat => [Sign::Signed, Sign::Signed],
        Op::UDot | Op::UDotAccSat => [Sign::Unsigned, Sign::Unsigned],
        _ => [Sign::Signed, Sign::Unsigned],
    };
    let scalar = signs[0]
        .on(ty)
        .as_scalar()
        .filter(|scalar| scalar.is_integer());
    let scalar = scalar.ok_or_else(|| Error::invalid("the result must be an integer"))?;

    let mut factors = Values::new();
    for sign in signs {
        let operand = p.operand(instruction)?;
        let operand = p.with_sign(operand, sign);
        let lanes = match p.ty(operand).width() {
            1 => unpack_bytes(p, operand)?,
            _ => operand,
        };
        factors.push(p.coerce(lanes, p.ty(lanes).with_scalar(scalar)));
    }
    let mut result = p.infer(Ir::Dot, &factors)?;
    if matches!(
        instruction.op,
        Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat
    ) {
        let accumulator = p.operand(instruction)?;
        let accumulator = p.with_sign(accumulator, signs[0]);
        result = saturating_add(p, scalar, result, accumulator);
    }
    Ok(p.coerce(result, ty))
}

/// A dot product in the accumulator's type, added to the accumulator.
pub(super) fn mixed_float_dot(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let scalar = ty.as_scalar().filter(|scalar| scalar.is_float());
    let scalar = scalar.ok_or_else(|| Error::invalid("the result must be a float"))?;
    let factors = [p.operand(instruction)?, p.operand(instruction)?];
    let factors = factors.map(|factor| match p.ty(factor).lanes() {
        Some(lanes) => p.coerce(factor, TypeId::vector(scalar, lanes.width)),
        None => factor,
    });
    let (product, accumulator) = (p.infer(Ir::Dot, &factors)?, p.operand(instruction)?);
    p.infer(Ir::Add, &[product, accumulator])
}

/// The four bytes of a word, each extended to a word.
fn unpack_bytes(p: &mut Parser<'_>, word: ValueId) -> Result<ValueId> {
    let scalar = p.ty(word).as_scalar().filter(|scalar| scalar.is_integer());
    let scalar = scalar.ok_or_else(|| Error::invalid("a packed vector must be an integer"))?;
    let bytes = [0u32, 8, 16, 24].map(|offset| p.b.extract_bits(word, offset, 8u32));
    Ok(p.b.construct(TypeId::vector(scalar, 4), &bytes))
}

/// Clamps `y` to the room that `x` leaves, so that the sum cannot wrap.
fn saturating_add(p: &mut Parser<'_>, scalar: Scalar, x: ValueId, y: ValueId) -> ValueId {
    let b = &mut p.b;
    if !scalar.is_signed() {
        let room = b.not(x);
        let fitting = b.min(y, room);
        return b.add(x, fitting);
    }
    let greatest = scalar.mask() >> 1;
    let [least, zero, greatest] =
        [!greatest, 0, greatest].map(|bits| b.module.scalar_constant(scalar, bits));
    let (negative_part, positive_part) = (b.min(x, zero), b.max(x, zero));
    let (low, high) = (b.sub(least, negative_part), b.sub(greatest, positive_part));
    let fitting = b.clamp(y, low, high);
    b.add(x, fitting)
}
