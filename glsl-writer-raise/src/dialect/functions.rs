//! The core ops that are GLSL functions with the same operands.

use orchil_core_ir::{Op, Precision, Scope};

use super::features::{self as has, Feature};

/// The function for an op that every version has, or that a polyfill replaces where it is missing.
pub(crate) fn common_function(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Mod => "mod",
        Op::Eq => "equal",
        Op::Ne => "notEqual",
        Op::Lt => "lessThan",
        Op::Le => "lessThanEqual",
        Op::Gt => "greaterThan",
        Op::Ge => "greaterThanEqual",
        Op::IsNan => "isnan",
        Op::IsInf => "isinf",
        Op::RoundEven => "roundEven",
        Op::SmoothStep => "smoothstep",
        Op::InverseSqrt => "inversesqrt",
        Op::Atan2 => "atan",
        Op::FaceForward => "faceforward",
        Op::OuterProduct => "outerProduct",
        Op::BitCount => "bitCount",
        Op::BitReverse => "bitfieldReverse",
        Op::FindLsb => "findLSB",
        Op::FindMsb => "findMSB",
        Op::ExtractBits => "bitfieldExtract",
        Op::InsertBits => "bitfieldInsert",
        Op::PackSnorm2 => "packSnorm2x16",
        Op::PackUnorm2 => "packUnorm2x16",
        Op::PackSnorm4 => "packSnorm4x8",
        Op::PackUnorm4 => "packUnorm4x8",
        Op::UnpackSnorm2 => "unpackSnorm2x16",
        Op::UnpackUnorm2 => "unpackUnorm2x16",
        Op::UnpackSnorm4 => "unpackSnorm4x8",
        Op::UnpackUnorm4 => "unpackUnorm4x8",
        Op::Dpdx(Precision::Default) => "dFdx",
        Op::Dpdy(Precision::Default) => "dFdy",
        Op::Fwidth(Precision::Default) => "fwidth",
        Op::Not | Op::Any | Op::All => op.name(),
        Op::Abs | Op::Sign | Op::Min | Op::Max | Op::Clamp => op.name(),
        Op::Floor | Op::Ceil | Op::Trunc | Op::Round | Op::Fract => op.name(),
        Op::Fma | Op::Mix | Op::Step | Op::Radians | Op::Degrees => op.name(),
        Op::Sqrt | Op::Pow | Op::Exp | Op::Exp2 | Op::Log | Op::Log2 => op.name(),
        Op::Sin | Op::Cos | Op::Tan | Op::Asin | Op::Acos | Op::Atan => op.name(),
        Op::Sinh | Op::Cosh | Op::Tanh | Op::Asinh | Op::Acosh | Op::Atanh => op.name(),
        Op::Dot | Op::Cross | Op::Length | Op::Distance | Op::Normalize => op.name(),
        Op::Reflect | Op::Refract | Op::Transpose | Op::Determinant | Op::Inverse => op.name(),
        _ => return None,
    })
}

/// A function that only some versions have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OptionalFunction {
    pub name: &'static str,
    pub needs: &'static Feature,
}

/// The function for an op that only some versions have.
pub(crate) fn optional_function(op: Op) -> Option<OptionalFunction> {
    let (name, needs) = match op {
        Op::PackHalf2 => ("packHalf2x16", &has::PACK_HALVES),
        Op::UnpackHalf2 => ("unpackHalf2x16", &has::PACK_HALVES),
        Op::Dpdx(Precision::Coarse) => ("dFdxCoarse", &has::DERIVATIVE_CONTROL),
        Op::Dpdx(Precision::Fine) => ("dFdxFine", &has::DERIVATIVE_CONTROL),
        Op::Dpdy(Precision::Coarse) => ("dFdyCoarse", &has::DERIVATIVE_CONTROL),
        Op::Dpdy(Precision::Fine) => ("dFdyFine", &has::DERIVATIVE_CONTROL),
        Op::Fwidth(Precision::Coarse) => ("fwidthCoarse", &has::DERIVATIVE_CONTROL),
        Op::Fwidth(Precision::Fine) => ("fwidthFine", &has::DERIVATIVE_CONTROL),
        Op::InterpolateAtCentroid => ("interpolateAtCentroid", &has::INTERPOLATION_FUNCTIONS),
        Op::InterpolateAtSample => ("interpolateAtSample", &has::INTERPOLATION_FUNCTIONS),
        Op::InterpolateAtOffset => ("interpolateAtOffset", &has::INTERPOLATION_FUNCTIONS),
        Op::ImageLod => ("textureQueryLod", &has::QUERY_LOD),
        Op::ImageLevels => ("textureQueryLevels", &has::QUERY_LEVELS),
        Op::TexelsResident => ("sparseTexelsResidentARB", &has::RESIDENCY),
        Op::BeginInterlock => ("beginInvocationInterlockARB", &has::INTERLOCK),
        Op::EndInterlock => ("endInvocationInterlockARB", &has::INTERLOCK),
        Op::ReadClock(Scope::Subgroup) => ("clock2x32ARB", &has::CLOCK),
        Op::SubgroupElect => ("subgroupElect", &has::SUBGROUP_BASIC),
        Op::SubgroupAll => ("subgroupAll", &has::SUBGROUP_VOTE),
        Op::SubgroupAny => ("subgroupAny", &has::SUBGROUP_VOTE),
        Op::SubgroupAllEqual => ("subgroupAllEqual", &has::SUBGROUP_VOTE),
        Op::SubgroupBallot => ("subgroupBallot", &has::SUBGROUP_BALLOT),
        Op::SubgroupBroadcast => ("subgroupBroadcast", &has::SUBGROUP_BALLOT),
        Op::SubgroupBroadcastFirst => ("subgroupBroadcastFirst", &has::SUBGROUP_BALLOT),
        Op::BallotOwnBit => ("subgroupInverseBallot", &has::SUBGROUP_BALLOT),
        Op::BallotBit => ("subgroupBallotBitExtract", &has::SUBGROUP_BALLOT),
        Op::BallotCount => ("subgroupBallotBitCount", &has::SUBGROUP_BALLOT),
        Op::BallotCountInclusive => ("subgroupBallotInclusiveBitCount", &has::SUBGROUP_BALLOT),
        Op::BallotCountExclusive => ("subgroupBallotExclusiveBitCount", &has::SUBGROUP_BALLOT),
        Op::BallotFindLsb => ("subgroupBallotFindLSB", &has::SUBGROUP_BALLOT),
        Op::BallotFindMsb => ("subgroupBallotFindMSB", &has::SUBGROUP_BALLOT),
        Op::SubgroupShuffle => ("subgroupShuffle", &has::SUBGROUP_SHUFFLE),
        Op::SubgroupShuffleXor => ("subgroupShuffleXor", &has::SUBGROUP_SHUFFLE),
        Op::SubgroupShuffleUp => ("subgroupShuffleUp", &has::SUBGROUP_RELATIVE),
        Op::SubgroupShuffleDown => ("subgroupShuffleDown", &has::SUBGROUP_RELATIVE),
        Op::QuadBroadcast => ("subgroupQuadBroadcast", &has::SUBGROUP_QUAD),
        Op::QuadSwapX => ("subgroupQuadSwapHorizontal", &has::SUBGROUP_QUAD),
        Op::QuadSwapY => ("subgroupQuadSwapVertical", &has::SUBGROUP_QUAD),
        Op::QuadSwapDiagonal => ("subgroupQuadSwapDiagonal", &has::SUBGROUP_QUAD),
        _ => return None,
    };
    Some(OptionalFunction { name, needs })
}

/// Whether GLSL's function for an op gives `int`s, whatever the op gives.
pub(crate) fn gives_signed(op: Op) -> bool {
    matches!(
        op,
        Op::BitCount
            | Op::FindLsb
            | Op::FindMsb
            | Op::ArrayLength
            | Op::ImageSize
            | Op::ImageLevels
            | Op::ImageSamples
    ) || (op.image_operands())
        .is_some_and(|it| it.contains(orchil_core_ir::ImageOperands::RESIDENCY))
}
