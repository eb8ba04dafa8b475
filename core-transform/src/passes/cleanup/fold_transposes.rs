//! Swaps the factors of a product in place of transposing one.
//!
//! ```text
//! %1:mat4x4<f32> = transpose %m
//! %2:vec4<f32> = mat_mul %v, %1      =>      %2:vec4<f32> = mat_mul %m, %v
//! ```
//!
//! A target without row-major matrices transposes each that it loads, and this undoes most of that.
//! Each component stays the same sum of the same products. Run [`dead_code`](crate::dead_code)
//! afterwards.

use orchil_core_ir::{Builder, InstId, Module, Op, Opcode, ValueId};

use crate::Error;

/// Removes transposes from products, and those that undo each other.
pub fn fold_transposes(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Transpose) {
        return Ok(());
    }
    for inst in module.find_codes(&[Opcode::Transpose, Opcode::MatMul]) {
        if module.op(inst) == Op::MatMul {
            fold_product(module, inst);
        } else if let Some(matrix) = untransposed(module, module.operand(inst, 0)) {
            module.replace_inst(inst, matrix);
        }
    }
    Ok(())
}

fn fold_product(module: &mut Module, product: InstId) {
    let [left, right] = [0, 1].map(|index| module.operand(product, index));
    let is_vector = |factor| module.ty(factor).lanes().is_some();
    match [left, right].map(|factor| untransposed(module, factor)) {
        [Some(matrix), _] if is_vector(right) => module.set_operands(product, &[right, matrix]),
        [_, Some(matrix)] if is_vector(left) => module.set_operands(product, &[matrix, left]),
        // One transpose remains, which a product with a vector may then remove.
        [Some(left), Some(right)] => {
            let b = &mut Builder::replacing(module, product);
            let swapped = b.mat_mul(right, left);
            let transposed = b.transpose(swapped);
            module.replace_inst(product, transposed);
        }
        _ => {}
    }
}

/// The matrix that a value is the transpose of.
fn untransposed(module: &Module, value: ValueId) -> Option<ValueId> {
    let def = module.def(value)?;
    (module.op(def) == Op::Transpose).then(|| module.operand(def, 0))
}
