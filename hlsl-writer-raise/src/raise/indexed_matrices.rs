//! Copies a row-major matrix out of a constant buffer before a column is chosen at run time, if it
//! has more columns than rows.
//!
//! DXC 1.8 gathers the candidates in an array with one element for each row, and then refuses its
//! own store past the end.
//!
//! ```text
//! %1 = access %ubo, 0u, %i            %columns = var (load (access %ubo, 0u))
//! %2:vec2<f32> = load %1        =>    %2:vec2<f32> = load (access %columns, %i)
//! ```

use orchil_core_ir::{Builder, Major, Module, Op, TypeId, Types};
use orchil_core_transform::{BufferAddress, Error};

use super::constant_buffers;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let types = &module.types;
    if !types.declared_ids().any(|ty| is_affected(types, ty)) {
        return Ok(());
    }
    let buffers = constant_buffers::variables(module).into_iter();
    let mut loads: Vec<_> = buffers
        .flat_map(|it| module.final_uses(it))
        .map(|it| it.inst)
        .collect();
    loads.retain(|&it| module.op(it) == Op::Load);
    loads.sort_unstable();
    for load in loads {
        let address = BufferAddress::of(module, module.operand(load, 0));
        let Some(position) = column_position(module, &address) else {
            continue;
        };
        let (to_matrix, within) = address.path.split_at(position);
        let b = &mut Builder::before(module, load);
        let source = b.access(
            address.root,
            address.descriptor.iter().chain(to_matrix).copied(),
        );
        let matrix = b.load(source);
        let copy = b.var(b.ty(matrix), Some(matrix));
        b.named("columns", copy);
        let part = b.access(copy, within.iter().copied());
        module.set_operand(load, 0, part);
    }
    Ok(())
}

fn is_affected(types: &Types, ty: TypeId) -> bool {
    types.as_matrix(ty).is_some_and(|matrix| {
        matrix.columns > matrix.rows && matrix.layout.is_some_and(|it| it.major == Major::Row)
    })
}

/// Where in the path such a column is chosen.
fn column_position(module: &Module, address: &BufferAddress) -> Option<usize> {
    let types = &module.types;
    let mut ty = types.innermost(module.content_ty(address.root));
    for (position, &index) in address.path.iter().enumerate() {
        if is_affected(types, ty) {
            return (!module.is_constant(index)).then_some(position);
        }
        ty = types.element(ty, module.constant_u32(index).unwrap_or(0))?;
    }
    None
}
