//! The cached properties of each type, such as its size and depth. They are computed when the type
//! is interned, so no query needs a recursive walk.

use crate::layout::Footprint;
use crate::{Extent, Scalar, Type, TypeId, Types};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) ty: Type,
    pub(crate) plain: TypeId,
    pub(crate) innermost: TypeId,
    /// The type of every component, column or element.
    pub(crate) element: Option<TypeId>,
    pub(crate) element_count: Option<u32>,
    pub(crate) scalar: Option<Scalar>,
    pub(crate) depth: u32,
    pub(crate) scalar_count: u64,
    pub(crate) footprint: Footprint,
    pub(crate) is_data: bool,
    pub(crate) is_sized: bool,
    /// The newest pointer to this type. It heads a linked list, through which pointer types are
    /// interned: few share a pointee, so the list is faster than a hash map.
    pub(crate) pointer: Option<TypeId>,
    /// For a pointer, the next entry of that list.
    pub(crate) older_pointer: Option<TypeId>,
}

/// Totals over the members or the element of a type.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    scalar_count: u64,
    depth: u32,
    are_data: bool,
    are_sized: bool,
    pub(crate) have_layout: bool,
}

impl Parts {
    pub(crate) const NONE: Self = Self {
        scalar_count: 0,
        depth: 0,
        are_data: true,
        are_sized: true,
        have_layout: false,
    };

    #[inline]
    pub(crate) fn add(&mut self, part: TypeId, entry: &Entry) {
        self.scalar_count = self.scalar_count.saturating_add(entry.scalar_count);
        self.depth = self.depth.max(entry.depth + 1);
        self.are_data &= entry.is_data;
        self.are_sized &= entry.is_sized;
        self.have_layout |= entry.plain != part;
    }
}

impl Entry {
    /// The entry of a type that has no elements, and is no data.
    #[inline]
    pub(crate) fn opaque(id: TypeId, ty: Type) -> Self {
        Self {
            ty,
            plain: id,
            innermost: id,
            element: None,
            element_count: None,
            scalar: None,
            depth: 0,
            scalar_count: 1,
            footprint: Footprint::NONE,
            is_data: false,
            is_sized: true,
            pointer: None,
            older_pointer: None,
        }
    }

    /// The entry of a type that names no other.
    pub(crate) fn leaf(id: TypeId, ty: Type) -> Self {
        let (scalar, columns, rows) = match ty {
            Type::Scalar(scalar) => (scalar, 1, 1),
            Type::Vector(vector) => (vector.scalar, vector.width, 1),
            Type::Matrix(matrix) => (matrix.scalar, matrix.columns, matrix.rows),
            _ => return Self::opaque(id, ty),
        };
        Self {
            element: (columns > 1).then(|| TypeId::vector(scalar, rows)),
            element_count: (columns > 1).then_some(columns.into()),
            scalar: Some(scalar),
            scalar_count: (columns * rows).into(),
            footprint: Footprint::of_numbers(ty),
            is_data: true,
            ..Self::opaque(id, ty)
        }
    }

    /// The entry of any type, as if it had no layout.
    #[inline]
    pub(crate) fn of(types: &Types, id: TypeId, ty: Type, parts: Parts) -> Self {
        let whole = Self {
            depth: parts.depth,
            is_data: parts.are_data,
            is_sized: parts.are_sized,
            ..Self::opaque(id, ty)
        };
        match ty {
            Type::Array(array) => Self {
                innermost: types.innermost(array.element),
                element: Some(array.element),
                element_count: array.length.fixed(),
                scalar_count: (parts.scalar_count)
                    .saturating_mul(array.length.fixed().unwrap_or(1).into()),
                footprint: Footprint::of_array(types, array),
                is_sized: parts.are_sized && array.length != Extent::Open,
                ..whole
            },
            Type::Struct(structure) => Self {
                element_count: Some(types[structure].members.len() as u32),
                // An empty struct counts, so that arrays of them cannot dodge a size limit.
                scalar_count: parts.scalar_count.max(1),
                footprint: Footprint::of_members(types, &types[structure].members),
                ..whole
            },
            Type::CooperativeMatrix(matrix) => Self {
                element: Some(TypeId::of(matrix.scalar)),
                ..whole
            },
            _ => Self {
                depth: parts.depth,
                ..Self::leaf(id, ty)
            },
        }
    }
}
