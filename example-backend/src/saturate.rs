//! Turns a clamp to the range from 0 to 1 into Slate's own op.
//!
//! ```text
//! %1:f32 = clamp %x, 0.0f, 1.0f   =>   %1:f32 = slate.saturate %x
//! ```

use orchil_core_ir::{Builder, Module, Op, Opcode, Scalar};
use orchil_core_transform::Error;

use crate::dialect::SATURATE;

pub(crate) fn run(module: &mut Module) -> Result<(), Error> {
    for clamp in module.find_codes(&[Opcode::Clamp]) {
        let [x, low, high] = [0, 1, 2].map(|index| module.operand(clamp, index));
        let ty = module.ty(x);
        // Constants are interned, so equal constants are one value.
        if module.types.scalar(ty).is_some_and(Scalar::is_float)
            && module.is_zero(low)
            && high == module.number(ty, 1.0)
        {
            let saturated = Builder::replacing(module, clamp).op(Op::Dialect(&SATURATE), &[x]);
            module.replace_inst(clamp, saturated);
        }
    }
    Ok(())
}
