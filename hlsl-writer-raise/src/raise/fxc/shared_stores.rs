//! Makes atomic stores to group-shared memory plain ones, which Direct3D does not tear either. The
//! exchange that they would become also reads, and FXC rejects a read of what is unset (X4000).
//!
//! ```text
//! atomic store %counter, 0i    =>    store %counter, 0i
//! ```
//!
//! A store that FXC would then take for a race stays atomic.

use orchil_core_ir::{AtomicOp, Builder, Module, Op, Opcode, Semantics};
use orchil_core_transform::Error;

use super::varying;
use crate::raise::atomics::order;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    let mut stores = module.find_where(&[Opcode::Atomic], |inst| {
        matches!(module.op(inst), Op::Atomic(atomic) if atomic.op == AtomicOp::Store)
            && varying::is_shared(module, module.operand(inst, 0))
            && module
                .ty(module.operand(inst, 1))
                .as_scalar()
                .map(|it| it.bits())
                == Some(32)
    });
    if !stores.is_empty()
        && let Some(uniformity) = varying::analyze(module)
    {
        stores.retain(|&store| !varying::is_race(module, &uniformity, store));
    }
    for store in stores {
        if let Op::Atomic(atomic) = module.op(store) {
            let operands = module.operands_vec(store);
            let b = &mut Builder::replacing(module, store);
            order(b, atomic, Semantics::RELEASE);
            b.store(operands[0], operands[1]);
            module.destroy(store);
        }
    }
    Ok(())
}
