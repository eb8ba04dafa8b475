//! The driver faults that are worked around only on request.

use std::fmt;
use std::str::FromStr;

use crate::target::{UnknownName, find_named};

/// A workaround that costs time, or that is wrong on GPUs without the fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Workaround {
    /// Samples a depth array with gradients in place of a level, which some GPUs bias in a
    /// fragment shader.
    ComparisonLevel,
    /// Projects the gradients of a cube sample onto the face, as Apple's GPUs expect. The output is
    /// then wrong on others.
    CubeGradients,
    /// Gives each thread a copy of a table that holds halves, which Intel GPUs mishandle at
    /// program scope.
    HalfTables,
    /// Hides the dividend of a 32-bit unsigned `/` or `%` from an optimization that is faulty on
    /// Apple's GPUs.
    UnsignedDivision,
    /// Keeps Metal from skipping a fragment shader that always discards, but writes memory first.
    WritesBeforeDiscard,
}

impl Workaround {
    /// Every workaround.
    pub const ALL: &[Self] = &[
        Self::ComparisonLevel,
        Self::CubeGradients,
        Self::HalfTables,
        Self::UnsignedDivision,
        Self::WritesBeforeDiscard,
    ];
}

impl fmt::Display for Workaround {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ComparisonLevel => "comparison-level",
            Self::CubeGradients => "cube-gradients",
            Self::HalfTables => "half-tables",
            Self::UnsignedDivision => "unsigned-division",
            Self::WritesBeforeDiscard => "writes-before-discard",
        })
    }
}

impl FromStr for Workaround {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        find_named(text, Self::ALL)
    }
}
