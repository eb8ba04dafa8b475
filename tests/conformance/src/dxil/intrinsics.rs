//! The `dx.op` calls, and the results of those that only compute.

use serde::Deserialize;

use super::number::{Arithmetic, Number, Scalar};
use super::program::Value;
use super::resources::Access;
use super::waves::Wave;

/// Each variant of the inner enums has the name that the listing's comments give it.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
pub(super) enum Intrinsic {
    Math(Math),
    Thread(Thread),
    Access(Access),
    Wave(Wave),
}

/// What asks for, or waits for, an invocation's place in the dispatch.
#[derive(Clone, Copy, Deserialize)]
pub(super) enum Thread {
    #[serde(rename = "ThreadId")]
    Id,
    #[serde(rename = "ThreadIdInGroup")]
    IdInGroup,
    FlattenedThreadIdInGroup,
    GroupId,
    Barrier,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Math {
    FAbs,
    Saturate,
    IsNaN,
    IsInf,
    IsFinite,
    Cos,
    Sin,
    Tan,
    Acos,
    Asin,
    Atan,
    Hcos,
    Hsin,
    Htan,
    Exp,
    Frc,
    Log,
    Sqrt,
    Rsqrt,
    #[serde(rename = "Round_ne")]
    RoundEven,
    #[serde(rename = "Round_ni")]
    Floor,
    #[serde(rename = "Round_pi")]
    Ceiling,
    #[serde(rename = "Round_z")]
    Truncate,
    Bfrev,
    Countbits,
    FirstbitLo,
    FirstbitHi,
    FirstbitSHi,
    FMax,
    FMin,
    IMax,
    IMin,
    UMax,
    UMin,
    FMad,
    Fma,
    #[serde(alias = "UMad")]
    IMad,
    #[serde(alias = "Dot2", alias = "Dot3", alias = "Dot4")]
    Dot,
    Dot4AddI8Packed,
    Dot4AddU8Packed,
    MakeDouble,
    SplitDouble,
    LegacyF32ToF16,
    LegacyF16ToF32,
}

impl Math {
    /// The call's result, whose scalar is `to`.
    pub(super) fn apply(self, arguments: &[Number], to: Scalar) -> Value {
        match self {
            Self::SplitDouble => {
                Value::of_parts([0, 32].map(|shift| to.with_bits(arguments[0].bits >> shift)))
            }
            _ => Value::Number(self.number(arguments, to)),
        }
    }

    pub(super) fn number(self, arguments: &[Number], to: Scalar) -> Number {
        let x = arguments[0];
        let float = |index: usize| arguments[index].float();
        let unary = |function: fn(f64) -> f64| to.rounded(function(x.float()));
        let either = |is_first: bool| arguments[usize::from(!is_first)];
        let unused = 64 - x.scalar.width();
        // The highest bit is counted from the top.
        let highest = |bits: u64| found(bits, (bits << unused).leading_zeros());
        let packed_dot = |widen: fn(u8) -> i32| {
            let [a, b] = [1, 2].map(|at| (arguments[at].bits as u32).to_le_bytes().map(widen));
            let sum: i32 = a.iter().zip(b).map(|(a, b)| a * b).sum();
            to.with_bits(x.bits.wrapping_add(sum as u64))
        };
        match self {
            Self::FAbs => unary(f64::abs),
            Self::Saturate => unary(|x| if x > 0.0 { x.min(1.0) } else { 0.0 }),
            Self::IsNaN => x.float().is_nan().into(),
            Self::IsInf => x.float().is_infinite().into(),
            Self::IsFinite => x.float().is_finite().into(),
            Self::Cos => unary(f64::cos),
            Self::Sin => unary(f64::sin),
            Self::Tan => unary(f64::tan),
            Self::Acos => unary(f64::acos),
            Self::Asin => unary(f64::asin),
            Self::Atan => unary(f64::atan),
            Self::Hcos => unary(f64::cosh),
            Self::Hsin => unary(f64::sinh),
            Self::Htan => unary(f64::tanh),
            Self::Exp => unary(f64::exp2),
            Self::Frc => unary(|x| x - x.floor()),
            Self::Log => unary(f64::log2),
            Self::Sqrt => unary(f64::sqrt),
            Self::Rsqrt => unary(|x| x.sqrt().recip()),
            Self::RoundEven => unary(f64::round_ties_even),
            Self::Floor => unary(f64::floor),
            Self::Ceiling => unary(f64::ceil),
            Self::Truncate => unary(f64::trunc),
            Self::Bfrev => to.with_bits(x.bits.reverse_bits() >> unused),
            Self::Countbits => x.bits.count_ones().into(),
            Self::FirstbitLo => found(x.bits, x.bits.trailing_zeros()),
            Self::FirstbitHi => highest(x.bits),
            Self::FirstbitSHi => highest(x.signed().max(!x.signed()) as u64),
            Self::FMax => to.rounded(float(0).max(float(1))),
            Self::FMin => to.rounded(float(0).min(float(1))),
            Self::IMax => either(x.signed() > arguments[1].signed()),
            Self::IMin => either(x.signed() < arguments[1].signed()),
            Self::UMax => either(x.bits > arguments[1].bits),
            Self::UMin => either(x.bits < arguments[1].bits),
            Self::FMad => {
                Arithmetic::FAdd.apply(Arithmetic::FMul.apply(x, arguments[1]), arguments[2])
            }
            Self::IMad => {
                Arithmetic::Add.apply(Arithmetic::Mul.apply(x, arguments[1]), arguments[2])
            }
            Self::Fma => to.rounded(float(0).mul_add(float(1), float(2))),
            Self::Dot => {
                let width = arguments.len() / 2;
                to.rounded((0..width).map(|at| float(at) * float(width + at)).sum())
            }
            Self::Dot4AddI8Packed => packed_dot(|byte| (byte as i8).into()),
            Self::Dot4AddU8Packed => packed_dot(i32::from),
            Self::MakeDouble => to.with_bits(x.bits | arguments[1].bits << 32),
            Self::SplitDouble => to.with_bits(x.bits),
            Self::LegacyF32ToF16 => to.with_bits(Scalar::Half.rounded(x.float()).bits),
            Self::LegacyF16ToF32 => to.rounded(Scalar::Half.with_bits(x.bits).float()),
        }
    }
}

/// The result of a search for a set bit.
fn found(bits: u64, place: u32) -> Number {
    Number::from(if bits == 0 { u32::MAX } else { place })
}
