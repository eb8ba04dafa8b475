//! The operations that the active lanes of a wave do together.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::intrinsics::Math;
use super::number::{Arithmetic, Number, Scalar};
use super::program::Value;

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Wave {
    #[serde(rename = "WaveIsFirstLane")]
    IsFirstLane,
    #[serde(rename = "WaveGetLaneIndex")]
    LaneIndex,
    #[serde(rename = "WaveGetLaneCount")]
    LaneCount,
    #[serde(rename = "WaveAnyTrue")]
    Any,
    #[serde(rename = "WaveAllTrue")]
    All,
    #[serde(rename = "WaveActiveAllEqual")]
    AllEqual,
    #[serde(rename = "WaveActiveBallot")]
    Ballot,
    #[serde(rename = "WaveReadLaneAt")]
    ReadLane,
    #[serde(rename = "WaveReadLaneFirst")]
    ReadFirstLane,
    #[serde(rename = "WaveActiveOp")]
    Reduce,
    #[serde(rename = "WaveActiveBit")]
    ReduceBits,
    #[serde(rename = "WavePrefixOp")]
    Prefix,
    #[serde(rename = "WaveAllBitCount")]
    Count,
    #[serde(rename = "WavePrefixBitCount")]
    CountBefore,
    #[serde(rename = "QuadReadLaneAt")]
    ReadQuadLane,
    #[serde(rename = "QuadOp")]
    ReadAcrossQuad,
}

/// A lane that takes part in an operation.
pub(super) struct Active {
    /// Its index in the wave.
    pub(super) index: u32,
    pub(super) arguments: Vec<Number>,
}

impl Wave {
    /// The result for `own`, which is one of the `lanes` of a wave of this size.
    pub(super) fn apply(self, lanes: &[Active], own: &Active, size: u32) -> Result<Value> {
        let values = || lanes.iter().map(|lane| lane.arguments[0]);
        let before = || values().take(lanes.partition_point(|lane| lane.index < own.index));
        let is_true = |value: &Number| value.bits != 0;
        let argument = |index: usize| own.arguments[index].bits as u32;
        // What an inactive lane gives is undefined.
        let read = |index| match lanes.iter().find(|lane| lane.index == index) {
            Some(lane) => lane.arguments[0],
            None => own.arguments[0].scalar.with_bits(super::cursor::UNDEFINED),
        };
        let combined = |x, y| combine(argument(1), argument(2), x, y);
        Ok(Value::Number(match self {
            Self::IsFirstLane => (lanes[0].index == own.index).into(),
            Self::LaneIndex => own.index.into(),
            Self::LaneCount => size.into(),
            Self::Any => values().any(|it| is_true(&it)).into(),
            Self::All => values().all(|it| is_true(&it)).into(),
            Self::AllEqual => values().all(|it| is_equal(it, own.arguments[0])).into(),
            Self::Ballot => {
                let votes = lanes
                    .iter()
                    .map(|lane| (lane.arguments[0].bits as u32) << lane.index);
                return Ok(Value::of_parts([votes.sum(), 0, 0, 0].map(Number::from)));
            }
            Self::ReadLane => read(argument(1)),
            Self::ReadFirstLane => lanes[0].arguments[0],
            Self::ReadQuadLane => read(own.index & !3 | argument(1)),
            // The operations are across x, across y and diagonally.
            Self::ReadAcrossQuad => read(own.index ^ (argument(1) + 1)),
            Self::Reduce => values().reduce(combined).context("no lane")?,
            Self::ReduceBits => {
                let op = [Arithmetic::And, Arithmetic::Or, Arithmetic::Xor][argument(1) as usize];
                values().reduce(|x, y| op.apply(x, y)).context("no lane")?
            }
            // It is a sum or a product, whose number is also its identity.
            Self::Prefix => before()
                .reduce(combined)
                .unwrap_or(match own.arguments[0].scalar {
                    integer @ Scalar::Integer(_) => integer.with_bits(argument(1).into()),
                    float => float.rounded(argument(1).into()),
                }),
            Self::Count => (values().filter(is_true).count() as u32).into(),
            Self::CountBefore => (before().filter(is_true).count() as u32).into(),
        }))
    }
}

fn is_equal(x: Number, y: Number) -> bool {
    match x.scalar {
        Scalar::Integer(_) => x == y,
        _ => x.float() == y.float(),
    }
}

/// `op` counts through sum, product, minimum and maximum. `signedness` is 0 for signed integers.
fn combine(op: u32, signedness: u32, x: Number, y: Number) -> Number {
    let (arithmetic, extremes) = match (x.scalar, signedness) {
        (Scalar::Integer(_), 0) => ([Arithmetic::Add, Arithmetic::Mul], [Math::IMin, Math::IMax]),
        (Scalar::Integer(_), _) => ([Arithmetic::Add, Arithmetic::Mul], [Math::UMin, Math::UMax]),
        _ => (
            [Arithmetic::FAdd, Arithmetic::FMul],
            [Math::FMin, Math::FMax],
        ),
    };
    match arithmetic.get(op as usize) {
        Some(arithmetic) => arithmetic.apply(x, y),
        None => extremes[op as usize - 2].number(&[x, y], x.scalar),
    }
}
