//! LLVM's scalars and its instructions on them.

use std::cmp::Ordering;

use anyhow::Result;
use half::f16;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    Integer(u32),
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    pub(super) scalar: Scalar,
    /// Zero above the scalar's width.
    pub(super) bits: u64,
}

impl Scalar {
    pub(super) const WORD: Self = Self::Integer(32);

    pub(super) fn width(self) -> u32 {
        match self {
            Self::Integer(width) => width,
            Self::Half => 16,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    pub(super) fn size(self) -> usize {
        self.width().div_ceil(8) as usize
    }

    pub(super) fn with_bits(self, bits: u64) -> Number {
        Number {
            scalar: self,
            bits: bits & u64::MAX >> (64 - self.width()),
        }
    }

    /// The nearest float. A double has bits enough that a sum, product, quotient or root of
    /// narrower floats is not changed by being rounded twice.
    pub(super) fn rounded(self, value: f64) -> Number {
        self.with_bits(match self {
            Self::Half => f16::from_f64(value).to_bits().into(),
            Self::Float => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        })
    }

    fn of_integer(self, value: i128) -> Number {
        match self {
            Self::Float => self.rounded((value as f32).into()),
            _ => self.rounded(value as f64),
        }
    }

    pub(super) fn parse(self, text: &str) -> Result<Number> {
        let hexadecimal = |digits| u64::from_str_radix(digits, 16);
        Ok(if let Self::Integer(_) = self {
            self.with_bits(text.parse::<i64>()? as u64)
        } else if let Some(digits) = text.strip_prefix("0xH") {
            self.with_bits(hexadecimal(digits)?)
        } else if let Some(digits) = text.strip_prefix("0x") {
            // A float is written as the double of the same value.
            self.rounded(f64::from_bits(hexadecimal(digits)?))
        } else {
            self.rounded(text.parse()?)
        })
    }

    /// The number at a place in memory, unless that is past the end.
    pub(super) fn read(self, memory: &[u8], offset: usize) -> Option<Number> {
        let mut bytes = [0; 8];
        bytes[..self.size()].copy_from_slice(memory.get(offset..)?.get(..self.size())?);
        Some(self.with_bits(u64::from_le_bytes(bytes)))
    }
}

impl From<bool> for Number {
    fn from(holds: bool) -> Self {
        Scalar::Integer(1).with_bits(holds.into())
    }
}

impl From<u32> for Number {
    fn from(word: u32) -> Self {
        Scalar::WORD.with_bits(word.into())
    }
}

impl Number {
    pub(super) fn signed(self) -> i64 {
        let unused = 64 - self.scalar.width();
        (self.bits << unused) as i64 >> unused
    }

    pub(super) fn float(self) -> f64 {
        match self.scalar {
            Scalar::Half => f16::from_bits(self.bits as u16).into(),
            Scalar::Float => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    pub(super) fn write(self, memory: &mut [u8], offset: usize) -> Option<()> {
        let size = self.scalar.size();
        let place = memory.get_mut(offset..)?.get_mut(..size)?;
        place.copy_from_slice(&self.bits.to_le_bytes()[..size]);
        Some(())
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Arithmetic {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

/// The overflows that an instruction rules out.
#[derive(Clone, Copy)]
pub(super) struct Promises {
    pub(super) no_signed_wrap: bool,
    pub(super) no_unsigned_wrap: bool,
}

impl Arithmetic {
    pub(super) fn apply(self, x: Number, y: Number) -> Number {
        let scalar = x.scalar;
        let count = y.bits % u64::from(scalar.width());
        scalar.with_bits(match self {
            Self::Add => x.bits.wrapping_add(y.bits),
            Self::Sub => x.bits.wrapping_sub(y.bits),
            Self::Mul => x.bits.wrapping_mul(y.bits),
            Self::UDiv | Self::SDiv | Self::URem | Self::SRem if y.bits == 0 => u64::MAX,
            Self::UDiv => x.bits / y.bits,
            Self::URem => x.bits % y.bits,
            Self::SDiv => x.signed().wrapping_div(y.signed()) as u64,
            Self::SRem => x.signed().wrapping_rem(y.signed()) as u64,
            Self::Shl => x.bits << count,
            Self::LShr => x.bits >> count,
            Self::AShr => (x.signed() >> count) as u64,
            Self::And => x.bits & y.bits,
            Self::Or => x.bits | y.bits,
            Self::Xor => x.bits ^ y.bits,
            Self::FAdd => scalar.rounded(x.float() + y.float()).bits,
            Self::FSub => scalar.rounded(x.float() - y.float()).bits,
            Self::FMul => scalar.rounded(x.float() * y.float()).bits,
            Self::FDiv => scalar.rounded(x.float() / y.float()).bits,
            Self::FRem => scalar.rounded(x.float() % y.float()).bits,
        })
    }

    /// The result, unless it breaks a promise.
    pub(super) fn apply_as_promised(
        self,
        promises: Promises,
        x: Number,
        y: Number,
    ) -> Option<Number> {
        let result = self.apply(x, y);
        let is_exact = |value: fn(Number) -> i128| {
            let exact = match self {
                Self::Add => value(x) + value(y),
                Self::Sub => value(x) - value(y),
                Self::Mul => value(x).saturating_mul(value(y)),
                _ => value(x) << (y.bits % u64::from(x.scalar.width())),
            };
            exact == value(result)
        };
        let is_broken = promises.no_signed_wrap && !is_exact(|it| it.signed().into())
            || promises.no_unsigned_wrap && !is_exact(|it| it.bits.into());
        (!is_broken).then_some(result)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Predicate {
    Integer(IntegerTest),
    Float(FloatTest),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum IntegerTest {
    Eq,
    Ne,
    Ult,
    Ule,
    Ugt,
    Uge,
    Slt,
    Sle,
    Sgt,
    Sge,
}

/// In LLVM's order: the bits of the number say whether the test holds for operands that are equal,
/// greater, less and unordered.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum FloatTest {
    Oeq = 1,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Uno,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
}

impl Predicate {
    pub(super) fn holds(self, x: Number, y: Number) -> bool {
        match self {
            Self::Integer(test) => match test {
                IntegerTest::Eq => x.bits == y.bits,
                IntegerTest::Ne => x.bits != y.bits,
                IntegerTest::Ult => x.bits < y.bits,
                IntegerTest::Ule => x.bits <= y.bits,
                IntegerTest::Ugt => x.bits > y.bits,
                IntegerTest::Uge => x.bits >= y.bits,
                IntegerTest::Slt => x.signed() < y.signed(),
                IntegerTest::Sle => x.signed() <= y.signed(),
                IntegerTest::Sgt => x.signed() > y.signed(),
                IntegerTest::Sge => x.signed() >= y.signed(),
            },
            Self::Float(test) => {
                let bit = match x.float().partial_cmp(&y.float()) {
                    Some(Ordering::Equal) => 0,
                    Some(Ordering::Greater) => 1,
                    Some(Ordering::Less) => 2,
                    None => 3,
                };
                test as u8 >> bit & 1 == 1
            }
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Cast {
    #[serde(alias = "trunc", alias = "zext", alias = "addrspacecast")]
    Bitcast,
    SExt,
    #[serde(alias = "fptrunc")]
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
}

impl Cast {
    pub(super) fn apply(self, x: Number, to: Scalar) -> Number {
        // Direct3D clamps a float that the integer cannot hold.
        let clamped = |least: i128| {
            let greatest = least + (1 << to.width()) - 1;
            to.with_bits((x.float() as i128).clamp(least, greatest) as u64)
        };
        match self {
            Self::Bitcast => to.with_bits(x.bits),
            Self::SExt => to.with_bits(x.signed() as u64),
            Self::FpExt => to.rounded(x.float()),
            Self::FpToUi => clamped(0),
            Self::FpToSi => clamped(-1 << (to.width() - 1)),
            Self::UiToFp => to.of_integer(x.bits.into()),
            Self::SiToFp => to.of_integer(x.signed().into()),
        }
    }
}
