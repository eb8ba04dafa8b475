//! Hides matrices in threadgroup variables, which have no constructor there before MSL 3.0.
//!
//! ```text
//! %m:ptr<workgroup, mat2x2<f32>> = var      %m:ptr<workgroup, array<vec2<u32>, 2>> = var
//! %v = load %m                              %v = load (msl.reinterpret %m)
//! ```

use orchil_core_ir::{AddressSpace, Module, Scalar, TypeId};
use orchil_core_transform::Error;

use super::needs::Needs;
use super::pointers::{pointer_like, variables_in, view_at_each_use};
use super::threadgroup_layout::shapes;
use crate::target::{Since, Version};

const CONSTRUCTORS: Since = Since::both(Version::V3_0);

pub(super) fn run(module: &mut Module, needs: &mut Needs) -> Result<(), Error> {
    let mut vars = variables_in(module, |space| space == AddressSpace::Workgroup);
    if vars.is_empty() {
        return Ok(());
    }
    let shapes = shapes(&module.types);
    vars.retain(|&var| shapes[module.content_ty(var)].has_matrix);
    if let Some(&var) = vars.first().filter(|_| needs.has(CONSTRUCTORS)) {
        needs.note(CONSTRUCTORS, "a matrix in threadgroup memory", var);
        return Ok(());
    }
    for var in vars {
        let (ty, shape) = (module.ty(var), shapes[module.content_ty(var)]);
        let unit = shape.align.min(16);
        let word = TypeId::vector(Scalar::U32, (unit / 4) as u8);
        let words = module.types.array(word, (shape.size / unit) as u32);
        let storage = pointer_like(module, var, words);
        module.set_ty(var, storage);
        view_at_each_use(module, var, var, ty);
    }
    Ok(())
}
