//! The id of a type. Those of scalars, vectors and plain matrices follow from the type alone.

use crate::{Matrix, Scalar, Type, Vector, define_id};

define_id! {
    /// An interned type. Equal types of one manager have equal ids.
    pub struct TypeId;
}

// Void comes first, then each scalar followed by its three vectors, then the plain matrices.
const FIRST_SCALAR: usize = 2;
const FIRST_MATRIX: usize = FIRST_SCALAR + Scalar::ALL.len() * 4;
const FLOATS: [Scalar; 3] = [Scalar::F16, Scalar::F32, Scalar::F64];

impl TypeId {
    /// The first index after those of the [predeclared](Self::is_predeclared) types.
    pub const PREDECLARED: usize = FIRST_MATRIX + FLOATS.len() * 9;

    /// No value.
    pub const VOID: Self = Self::at(1);
    /// A boolean.
    pub const BOOL: Self = Self::of(Scalar::Bool);
    /// A signed 32-bit integer.
    pub const I32: Self = Self::of(Scalar::I32);
    /// An unsigned 32-bit integer.
    pub const U32: Self = Self::of(Scalar::U32);
    /// A 32-bit float.
    pub const F32: Self = Self::of(Scalar::F32);
    /// A buffer address: its low word, then its high word. It says nothing of what lies there, so a
    /// struct can hold the address of its own kind without being recursive.
    pub const ADDRESS: Self = Self::vector(Scalar::U32, 2);

    /// A scalar type.
    #[inline]
    pub const fn of(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    /// A vector of two to four components, or the scalar itself for a width of one.
    ///
    /// # Panics
    /// If `width` is not from 1 to 4.
    #[inline]
    pub const fn vector(scalar: Scalar, width: u8) -> Self {
        assert!(matches!(width, 1..=4), "a vector has at most 4 components");
        Self::at(FIRST_SCALAR + scalar as usize * 4 + (width as usize - 1))
    }

    /// A matrix without a layout.
    ///
    /// # Panics
    /// If `scalar` is no float, or a dimension is not from 2 to 4.
    pub const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Self {
        assert!(scalar.is_float() && matches!((columns, rows), (2..=4, 2..=4)));
        let float = scalar as usize - Scalar::F16 as usize;
        Self::at(FIRST_MATRIX + float * 9 + (columns as usize - 2) * 3 + (rows as usize - 2))
    }

    /// Whether it has the same id in every manager: it is void or [numeric](Self::is_numeric).
    #[inline]
    pub const fn is_predeclared(self) -> bool {
        self.index() < Self::PREDECLARED
    }

    /// Whether it is a scalar, a vector, or a matrix without a layout.
    #[inline]
    pub const fn is_numeric(self) -> bool {
        matches!(self.index(), FIRST_SCALAR..Self::PREDECLARED)
    }

    /// The scalar and width of a vector, or of a scalar, whose width is one.
    #[inline]
    pub const fn lanes(self) -> Option<Vector> {
        match self.index() {
            index @ FIRST_SCALAR..FIRST_MATRIX => Some(Vector {
                scalar: Scalar::ALL[(index - FIRST_SCALAR) / 4],
                width: ((index - FIRST_SCALAR) % 4) as u8 + 1,
            }),
            _ => None,
        }
    }

    /// The scalar that this type is.
    #[inline]
    pub const fn as_scalar(self) -> Option<Scalar> {
        match self.index() {
            index @ ..FIRST_MATRIX if index % 4 == FIRST_SCALAR => Some(Scalar::ALL[index / 4]),
            _ => None,
        }
    }

    /// The number of components of a vector; one for any other type.
    #[inline]
    pub const fn width(self) -> u8 {
        match self.lanes() {
            Some(lanes) => lanes.width,
            None => 1,
        }
    }

    /// The scalar or vector of the same width with other components.
    #[inline]
    #[must_use]
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        Self::vector(scalar, self.width())
    }
}

/// The predeclared types, in the order of their ids.
pub(crate) fn predeclared() -> impl Iterator<Item = Type> {
    let lanes = Scalar::ALL.iter().flat_map(|&scalar| {
        let vectors = (2..=4).map(move |width| Type::Vector(Vector { scalar, width }));
        std::iter::once(Type::Scalar(scalar)).chain(vectors)
    });
    let matrices = FLOATS.into_iter().flat_map(|scalar| {
        (0..9).map(move |shape| {
            Type::Matrix(Matrix {
                scalar,
                columns: 2 + shape / 3,
                rows: 2 + shape % 3,
                layout: None,
            })
        })
    });
    std::iter::once(Type::Void).chain(lanes).chain(matrices)
}
