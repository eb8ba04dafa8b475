//! Matrix algebra.

use orchil_core_ir::{Builder, TypeId, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scalar_of;

type Parts = SmallVec<[ValueId; 4]>;

/// The columns of a matrix, or the components of a vector.
fn parts(b: &mut Builder<'_>, x: ValueId) -> Parts {
    let count = b.module.types.element_count(b.ty(x)).unwrap_or(0);
    (0..count).map(|index| b.access(x, [index])).collect()
}

fn from_columns(b: &mut Builder<'_>, columns: &[ValueId]) -> ValueId {
    let (scalar, rows) = (scalar_of(b, columns[0]), b.ty(columns[0]).width());
    b.construct(TypeId::matrix(scalar, columns.len() as u8, rows), columns)
}

fn from_components(b: &mut Builder<'_>, components: &[ValueId]) -> ValueId {
    let ty = TypeId::vector(scalar_of(b, components[0]), components.len() as u8);
    b.construct(ty, components)
}

pub(super) fn outer_product(b: &mut Builder<'_>, column: ValueId, row: ValueId) -> ValueId {
    let factors = parts(b, row).into_iter();
    let columns: Parts = factors.map(|factor| b.scale(column, factor)).collect();
    from_columns(b, &columns)
}

pub(super) fn product(b: &mut Builder<'_>, left: ValueId, right: ValueId) -> ValueId {
    let is_vector = |value| b.ty(value).lanes().is_some();
    let (left_is_vector, right_is_vector) = (is_vector(left), is_vector(right));
    let right = parts(b, right).into_iter();
    if left_is_vector {
        let components: Parts = right.map(|column| b.dot(left, column)).collect();
        return from_components(b, &components);
    }
    if !right_is_vector {
        let columns: Parts = right.map(|column| b.mat_mul(left, column)).collect();
        return from_columns(b, &columns);
    }
    let pairs = parts(b, left).into_iter().zip(right);
    let terms: Parts = pairs
        .map(|(column, factor)| b.scale(column, factor))
        .collect();
    terms[1..]
        .iter()
        .fold(terms[0], |sum, &term| b.add(sum, term))
}

/// Some columns and as many rows of a square matrix, with a bit for each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Selection {
    columns: u32,
    rows: u32,
}

impl Selection {
    fn without(self, column: u32, row: u32) -> Self {
        Self {
            columns: self.columns & !(1 << column),
            rows: self.rows & !(1 << row),
        }
    }
}

/// The determinants of a matrix's selections, each built once.
struct Minors {
    matrix: ValueId,
    size: u32,
    built: FxHashMap<Selection, ValueId>,
}

impl Minors {
    fn new(b: &Builder<'_>, matrix: ValueId) -> Self {
        Self {
            matrix,
            size: b.module.types.element_count(b.ty(matrix)).unwrap_or(0),
            built: FxHashMap::default(),
        }
    }

    fn whole(&self) -> Selection {
        let all = (1 << self.size) - 1;
        Selection {
            columns: all,
            rows: all,
        }
    }

    /// Expands along the selection's first column.
    fn get(&mut self, b: &mut Builder<'_>, selection: Selection) -> ValueId {
        if let Some(&minor) = self.built.get(&selection) {
            return minor;
        }
        let column = selection.columns.trailing_zeros();
        let first_row = selection.rows.trailing_zeros();
        let mut sum = self.term(b, selection, column, first_row);
        let other_rows = (first_row + 1..self.size).filter(|row| selection.rows >> row & 1 == 1);
        for (position, row) in other_rows.enumerate() {
            let term = self.term(b, selection, column, row);
            sum = match position % 2 {
                0 => b.sub(sum, term),
                _ => b.add(sum, term),
            };
        }
        self.built.insert(selection, sum);
        sum
    }

    fn term(&mut self, b: &mut Builder<'_>, of: Selection, column: u32, row: u32) -> ValueId {
        let element = b.access(self.matrix, [column, row]);
        let rest = of.without(column, row);
        if rest.columns == 0 {
            return element;
        }
        let minor = self.get(b, rest);
        b.mul(element, minor)
    }
}

pub(super) fn determinant(b: &mut Builder<'_>, matrix: ValueId) -> ValueId {
    let mut minors = Minors::new(b, matrix);
    minors.get(b, minors.whole())
}

/// The transposed cofactors, over the determinant.
pub(super) fn inverse(b: &mut Builder<'_>, matrix: ValueId) -> ValueId {
    let mut minors = Minors::new(b, matrix);
    let (size, whole) = (minors.size, minors.whole());
    let determinant = minors.get(b, whole);
    let divisor = b.splat(determinant, size as u8);
    let divisor = b.named("divisor", divisor);
    let mut columns = Parts::new();
    for column in 0..size {
        let cofactor = |row| {
            let minor = minors.get(b, whole.without(row, column));
            if (row + column) % 2 == 0 {
                minor
            } else {
                b.neg(minor)
            }
        };
        let cofactors: Parts = (0..size).map(cofactor).collect();
        let cofactors = from_components(b, &cofactors);
        columns.push(b.div(cofactors, divisor));
    }
    from_columns(b, &columns)
}
