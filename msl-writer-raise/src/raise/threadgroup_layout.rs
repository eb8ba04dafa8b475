//! The sizes and alignments of types that have no explicit layout, as in threadgroup memory.

use orchil_core_ir::{AddressSpace, Module, Scalar, SideTable, Type, TypeId, Types, Vector};

use super::stored_types::natural_size;
use crate::dialect::PACKED;

/// How C++ lays a type out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shape {
    pub(super) size: u64,
    pub(super) align: u64,
    pub(super) has_matrix: bool,
}

/// The bytes that the variables of one address space take, in the order of their declarations.
pub(super) fn total_size(module: &Module, space: AddressSpace) -> u64 {
    let mut vars = module.module_vars_in(space).peekable();
    if vars.peek().is_none() {
        return 0;
    }
    let shapes = shapes(&module.types);
    in_sequence(vars.map(|var| shapes[module.content_ty(var)])).size
}

/// The shape of each type.
pub(super) fn shapes(types: &Types) -> SideTable<TypeId, Shape> {
    let mut shapes = SideTable::<TypeId, Shape>::new();
    for ty in types.ids() {
        shapes[ty] = match types[ty] {
            Type::Scalar(scalar) => columns(scalar, 1, 1),
            Type::Vector(vector) => columns(vector.scalar, vector.width, 1),
            Type::Matrix(matrix) => columns(matrix.scalar, matrix.rows, matrix.columns),
            Type::Dialect(kind, Some(vector)) if kind == &PACKED => Shape {
                size: types.size(vector),
                align: types.align(vector).into(),
                has_matrix: false,
            },
            Type::Array(array) => {
                let (element, length) = (shapes[array.element], array.length.fixed());
                let size = element.size.saturating_mul(length.unwrap_or(1).into());
                Shape { size, ..element }
            }
            _ => {
                let members = in_sequence(types.parts(ty).map(|part| shapes[part]));
                let size = round_up(members.size.max(1), members.align);
                Shape { size, ..members }
            }
        };
    }
    shapes
}

fn columns(scalar: Scalar, width: u8, count: u8) -> Shape {
    let align = natural_size(Vector { scalar, width });
    Shape {
        size: align * u64::from(count),
        align,
        has_matrix: count > 1,
    }
}

/// The parts one after another, each aligned, with no padding after the last.
fn in_sequence(parts: impl Iterator<Item = Shape>) -> Shape {
    parts.fold(columns(Scalar::U8, 1, 0), |whole, part| Shape {
        size: round_up(whole.size, part.align).saturating_add(part.size),
        align: whole.align.max(part.align),
        has_matrix: whole.has_matrix || part.has_matrix,
    })
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
