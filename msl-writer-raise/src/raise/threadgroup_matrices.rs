//! Hides matrices in threadgroup variables, which have no constructor there before MSL 3.0.
//!
//! ```text
//! %m:ptr<workgroup, mat2x2<f32>> = var      %m:ptr<workgroup, array<vec2<u32>, 2>> = var
//! %v = load %m                              %v = load (msl.reinterpret %m)
//! ```

use orchil_core_ir::{AddressSpace, Module, Scalar, SideTable, Type, TypeId, Types, Vector};
use orchil_core_transform::Error;

use super::needs::Needs;
use super::pointers::{pointee, pointer_like, variables_in, view_at_each_use};
use super::stored_types::natural_size;
use crate::target::{Since, Version};

/// How C++ lays a type out.
#[derive(Clone, Copy, Debug, Default)]
struct Shape {
    size: u64,
    align: u64,
    has_matrix: bool,
}

pub(super) fn run(module: &mut Module, needs: &mut Needs) -> Result<(), Error> {
    let mut vars = variables_in(module, |space| space == AddressSpace::Workgroup);
    if vars.is_empty() {
        return Ok(());
    }
    let shapes = shapes(&module.types);
    vars.retain(|&var| shapes[pointee(module, var)].has_matrix);
    if !vars.is_empty() && needs.target.version >= Version::V3_0 {
        return needs.require(Since::both(Version::V3_0), "a matrix in threadgroup memory");
    }
    for var in vars {
        let (ty, shape) = (module.ty(var), shapes[pointee(module, var)]);
        let unit = shape.align.min(16);
        let word = TypeId::vector(Scalar::U32, (unit / 4) as u8);
        let words = module.types.array(word, (shape.size / unit) as u32);
        let storage = pointer_like(module, var, words);
        module.set_ty(var, storage);
        view_at_each_use(module, var, var, ty);
    }
    Ok(())
}

fn shapes(types: &Types) -> SideTable<TypeId, Shape> {
    let mut shapes = SideTable::<TypeId, Shape>::new();
    let run = |scalar, width, count: u8| {
        let align = natural_size(Vector { scalar, width });
        Shape {
            size: align * u64::from(count),
            align,
            has_matrix: count > 1,
        }
    };
    for ty in types.ids() {
        shapes[ty] = match types[ty] {
            Type::Scalar(scalar) => run(scalar, 1, 1),
            Type::Vector(vector) => run(vector.scalar, vector.width, 1),
            Type::Matrix(matrix) => run(matrix.scalar, matrix.rows, matrix.columns),
            Type::Array(array) => {
                let element = shapes[array.element];
                let size = element
                    .size
                    .saturating_mul(array.length.fixed().unwrap_or(1).into());
                Shape { size, ..element }
            }
            _ => {
                let members = types.parts(ty).map(|part| shapes[part]);
                let whole = members.fold(run(Scalar::U8, 1, 0), |whole, member| Shape {
                    size: round_up(whole.size, member.align).saturating_add(member.size),
                    align: whole.align.max(member.align),
                    has_matrix: whole.has_matrix || member.has_matrix,
                });
                let size = round_up(whole.size.max(1), whole.align);
                Shape { size, ..whole }
            }
        };
    }
    shapes
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
