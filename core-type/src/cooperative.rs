//! Matrices that the invocations of a subgroup hold between them.

use crate::{Extent, Scalar, named_enum};

named_enum! {
    /// Which operand of `A * B + C` a cooperative matrix can be.
    #[non_exhaustive]
    pub enum MatrixUse {
        A = "a",
        B = "b",
        Accumulator = "accumulator",
    }
}

/// A matrix whose components are spread over a subgroup. Indexing selects among the invocation's
/// own, whose number only the device knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CooperativeMatrix {
    /// The type of a component.
    pub scalar: Scalar,
    /// The number of rows.
    pub rows: Extent,
    /// The number of columns.
    pub columns: Extent,
    /// Its role in a product.
    pub usage: MatrixUse,
}

impl CooperativeMatrix {
    /// A matrix of `rows` by `columns` numbers.
    pub const fn new(scalar: Scalar, rows: Extent, columns: Extent, usage: MatrixUse) -> Self {
        Self {
            scalar,
            rows,
            columns,
            usage,
        }
    }

    /// The same shape and role, with other components.
    #[must_use]
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }
}
