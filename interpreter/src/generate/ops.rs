//! Arithmetic: for each op, the operands that keep it defined, and how exact its result is.

use orchil_core_ir::{Class, InstFlags, Op, Scalar, TypeId, ValueId};

use super::Generator;
use super::resources::ItemMember;
use Domain::*;
use Quality::{Estimate, Exact, Tame};

/// What an operand must be. Unless it says otherwise, it has the first operand's type.
#[derive(Clone, Copy)]
enum Domain {
    Any,
    /// An integer that is neither 0 nor -1, or a float that is a power of two.
    Divisor,
    /// Integers of any type, below the width.
    ShiftCount,
    /// A `u32` up to the width.
    FieldOffset,
    /// A `u32` up to what the offset before it leaves of the width.
    FieldCount,
    /// At least the operand before it.
    AtLeastPrevious,
    AbovePrevious,
    Positive,
    AboveOne,
    /// Between -1 and 1, exclusive.
    Small,
    /// Multiples of an eighth, up to a little more than 1 in magnitude, and not zero.
    Normalized,
    /// Not halfway between whole numbers.
    OffHalf,
    /// Small `i32`s.
    Exponent,
    /// One component.
    Factor,
    /// A `u32` that holds two tame halves.
    Halves,
}

/// What is known about the floats of a result.
#[derive(Clone, Copy)]
pub(super) enum Quality {
    Tame,
    Exact,
    Estimate,
}

/// The type of the first operand.
#[derive(Clone, Copy)]
enum Shape {
    Of(Class),
    Wide(Class, u8),
}

struct Family {
    ops: &'static [Op],
    shape: Shape,
    operands: &'static [Domain],
    quality: Quality,
}

const SINGLE: Class = Class::of(Scalar::F32);
/// Floats that hold a product of three or four tame ones exactly.
pub(super) const LONG_FLOATS: Class = SINGLE.union(Class::of(Scalar::F64));

const ANY: Shape = Shape::Of(Class::ANY);
const BOOL: Shape = Shape::Of(Class::BOOL);
const NUMBER: Shape = Shape::Of(Class::NUMBER);
const INTEGER: Shape = Shape::Of(Class::INTEGER);
const BITS: Shape = Shape::Of(Class::INTEGER.union(Class::BOOL));
const SIGNED: Shape = Shape::Of(Class::SIGNED.union(Class::FLOAT));
const FLOAT: Shape = Shape::Of(Class::FLOAT);
const LONG: Shape = Shape::Of(LONG_FLOATS);
/// Vulkan has no transcendental functions of doubles.
const SHORT: Shape = Shape::Of(SINGLE.union(Class::of(Scalar::F16)));
const F32: Shape = Shape::Of(SINGLE);
const FLOAT3: Shape = Shape::Wide(Class::FLOAT, 3);
const F32X2: Shape = Shape::Wide(SINGLE, 2);
const F32X4: Shape = Shape::Wide(SINGLE, 4);
const WORD: Shape = Shape::Wide(Class::of(Scalar::U32), 1);

macro_rules! families {
    ($($($op:ident)|+: $shape:ident [$($operand:ident),*] => $quality:ident,)*) => {
        &[$(Family {
            ops: &[$(Op::$op),+],
            shape: $shape,
            operands: &[$($operand),*],
            quality: $quality,
        },)*]
    };
}

static FAMILIES: &[Family] = families! {
    Add | Sub | Mul: NUMBER [Any, Any] => Exact,
    Add | Sub | Mul: INTEGER [Any, Any] => Exact,
    Div: NUMBER [Any, Divisor] => Exact,
    Rem | Mod: NUMBER [Any, Divisor] => Tame,
    Neg: NUMBER [Any] => Tame,
    Abs | Sign: SIGNED [Any] => Tame,
    Min | Max: NUMBER [Any, Any] => Tame,
    Clamp: NUMBER [Any, Any, AtLeastPrevious] => Tame,
    Dot: NUMBER [Any, Any] => Exact,
    Eq | Ne: ANY [Any, Any] => Tame,
    Lt | Le | Gt | Ge: NUMBER [Any, Any] => Tame,
    Any | All: BOOL [Any] => Tame,
    And | Or: BITS [Any, Any] => Tame,
    Not: BITS [Any] => Tame,
    Xor | MulHigh: INTEGER [Any, Any] => Tame,
    Shl | Shr: INTEGER [Any, ShiftCount] => Tame,
    BitCount | BitReverse | FindLsb | FindMsb: INTEGER [Any] => Tame,
    ExtractBits: INTEGER [Any, FieldOffset, FieldCount] => Tame,
    InsertBits: INTEGER [Any, Any, FieldOffset, FieldCount] => Tame,
    OrderedNe | NMin | NMax | Step: FLOAT [Any, Any] => Tame,
    NClamp: FLOAT [Any, Any, AtLeastPrevious] => Tame,
    IsNan | IsInf | Floor | Ceil | Trunc | RoundEven | Fract | ModfFraction: FLOAT [Any] => Tame,
    Round: FLOAT [OffHalf] => Tame,
    FrexpFraction | FrexpExponent: FLOAT [Any] => Exact,
    Ldexp: FLOAT [Any, Exponent] => Exact,
    Fma | Mix: FLOAT [Any, Any, Any] => Exact,
    SmoothStep: FLOAT [Any, AbovePrevious, Any] => Estimate,
    Sqrt | InverseSqrt | Normalize: FLOAT [Positive] => Estimate,
    Log | Log2: SHORT [Positive] => Estimate,
    Pow: SHORT [Positive, Small] => Estimate,
    Exp | Exp2 | Radians | Degrees | Sinh | Cosh | Tanh | Atan: SHORT [Any] => Estimate,
    Sin | Cos | Tan | Asin | Acos | Asinh | Atanh: SHORT [Small] => Estimate,
    Atan2: SHORT [Positive, Any] => Estimate,
    Acosh: SHORT [AboveOne] => Estimate,
    QuantizeToF16: F32 [Any] => Tame,
    Cross: FLOAT3 [Any, Any] => Exact,
    Length: FLOAT [Any] => Estimate,
    Distance: FLOAT [Any, Any] => Estimate,
    FaceForward: FLOAT [Any, Any, Any] => Tame,
    Reflect: LONG [Any, Any] => Exact,
    Refract: LONG [Any, Any, Factor] => Estimate,
    PackHalf2 | PackSnorm2 | PackUnorm2: F32X2 [Normalized] => Tame,
    PackSnorm4 | PackUnorm4: F32X4 [Any] => Tame,
    UnpackHalf2: WORD [Halves] => Tame,
    UnpackSnorm2 | UnpackUnorm2 | UnpackSnorm4 | UnpackUnorm4: WORD [Any] => Estimate,
};

impl Generator<'_> {
    pub(super) fn arithmetic(&mut self) {
        let family = &FAMILIES[self.random.below(FAMILIES.len() as u32) as usize];
        let ty = match family.shape {
            Shape::Of(class) => self.lanes(class),
            Shape::Wide(class, width) => TypeId::vector(self.scalar(class), width),
        };
        let mut operands = Vec::new();
        for &domain in family.operands {
            operands.push(self.operand(domain, ty, operands.last().copied()));
        }
        let op = self.random.pick(family.ops);
        let is_precise = self.random.one_in(10);
        let result = self.b().op(op, &operands);
        if let Some(inst) = self.module.def(result)
            && is_precise
            && self.scalar_of(result).is_float()
        {
            self.module.set_flags(inst, InstFlags::PRECISE);
        }
        self.finish(result, family.quality);
    }

    /// Signed arithmetic on a value that no compiler knows. Masks and shifts narrow it on the way, so
    /// that some steps cannot overflow.
    pub(super) fn signed_chain(&mut self) {
        const STEPS: &[(Op, Domain)] = &[
            (Op::Add, Any),
            (Op::Sub, Any),
            (Op::Mul, Any),
            (Op::Mul, Any),
            (Op::And, Any),
            (Op::Max, Any),
            (Op::Shr, ShiftCount),
            (Op::Div, Divisor),
            (Op::Rem, Divisor),
        ];
        let ty = self.lanes(Class::SIGNED);
        let cell = self.own(ItemMember::Checksum);
        let unknown = self.b().load(cell);
        let unknown = self.reshape(unknown, ty.width());
        let start = self.b().convert(ty, unknown);
        let mut value = start;
        for _ in 0..self.random.between(2, 5) {
            let (op, domain) = self.random.pick(STEPS);
            let operand = match domain {
                Any if self.random.one_in(2) => self.constant(ty),
                _ => self.operand(domain, ty, None),
            };
            value = self.b().op(op, &[value, operand]);
        }
        let has_shrunk = self.b().lt(value, start);
        self.keep(has_shrunk);
        self.keep(value);
    }

    /// Lets a result, or what can be known of it on every device, go on.
    pub(super) fn finish(&mut self, result: ValueId, quality: Quality) {
        match quality {
            Estimate => self.record_estimate(result),
            Exact if self.scalar_of(result).is_float() => {
                let integers = self.exact_as_integers(result);
                self.keep(integers);
            }
            Exact | Tame => self.keep(result),
        }
    }

    /// Floats from a half to four and a half. None is a zero, whose sign devices disagree on.
    pub(super) fn positive(&mut self, ty: TypeId) -> ValueId {
        let value = self.value(ty);
        let magnitude = self.b().abs(value);
        self.with_number(Op::Add, magnitude, 0.5)
    }

    fn adjusted(&mut self, ty: TypeId, op: Op, number: f64) -> ValueId {
        let value = self.value(ty);
        self.with_number(op, value, number)
    }

    fn operand(&mut self, domain: Domain, ty: TypeId, previous: Option<ValueId>) -> ValueId {
        let scalar = self.module.types.scalar(ty).unwrap_or(Scalar::U32);
        let bits = scalar.bits();
        match (domain, previous) {
            (Divisor, _) if scalar.is_float() => {
                let number = self.random.pick(&[0.5, 1.0, 2.0, -0.5, -2.0]);
                self.module.number(ty, number)
            }
            (Divisor, _) => {
                let mask = self.random.pick(&[-2.0, 14.0]);
                let even = self.adjusted(ty, Op::And, mask);
                self.with_number(Op::Or, even, 2.0)
            }
            (ShiftCount, _) => {
                let count = ty.with_scalar(self.scalar(Class::INTEGER));
                self.adjusted(count, Op::And, (bits - 1).into())
            }
            (FieldOffset, _) if self.random.one_in(2) => {
                let offset = self.random.pick(&[0, 0, 3, bits]);
                self.b().value(offset)
            }
            (FieldOffset, _) => self.adjusted(TypeId::U32, Op::And, (bits - 1).into()),
            (FieldCount, Some(offset)) => {
                let wanted = self.adjusted(TypeId::U32, Op::And, (2 * bits - 1).into());
                let room = self.b().sub(bits, offset);
                self.b().min(wanted, room)
            }
            (AtLeastPrevious, Some(low)) => {
                let value = self.value(ty);
                self.b().max(low, value)
            }
            (AbovePrevious, Some(low)) => {
                let step = self.positive(ty);
                self.b().add(low, step)
            }
            (Positive, _) => self.positive(ty),
            (AboveOne, _) => {
                let positive = self.positive(ty);
                self.with_number(Op::Add, positive, 1.0)
            }
            (Small, _) => self.adjusted(ty, Op::Mul, 0.1875),
            (Normalized, _) => {
                let positive = self.positive(ty);
                let factor = self.random.pick(&[0.25, -0.25]);
                self.with_number(Op::Mul, positive, factor)
            }
            (OffHalf, _) => self.adjusted(ty, Op::Add, 0.25),
            (Exponent, _) => {
                let small = self.adjusted(ty.with_scalar(Scalar::I32), Op::And, 3.0);
                self.with_number(Op::Sub, small, 2.0)
            }
            (Factor, _) => self.value(TypeId::of(scalar)),
            (Halves, _) => {
                let pair = self.value(TypeId::vector(Scalar::F32, 2));
                self.b().pack_half2(pair)
            }
            _ => self.value(ty),
        }
    }

    pub(super) fn conversion(&mut self) {
        let from = self.lanes(Class::NUMBER);
        let (value, to) = (self.value(from), self.scalar(Class::NUMBER));
        let converted = self.cast(value, to);
        self.keep(converted);
    }

    /// To integers of any shape. Only bits that came from a float go back to one.
    pub(super) fn bitcast(&mut self) {
        let (from, to) = (self.lanes(Class::NUMBER), self.scalar(Class::INTEGER));
        let (size, scalar) = (
            self.module.types.size(from) as u32,
            self.module.types.scalar(from),
        );
        if !size.is_multiple_of(to.bytes()) || size / to.bytes() > 4 {
            return;
        }
        let is_float = scalar.is_some_and(Scalar::is_float);
        let value = if is_float {
            self.positive(from)
        } else {
            self.value(from)
        };
        let bits = self
            .b()
            .bitcast(TypeId::vector(to, (size / to.bytes()) as u8), value);
        self.keep(bits);
        if is_float {
            let back = self.b().bitcast(from, bits);
            self.finish(back, Exact);
        }
    }
}
