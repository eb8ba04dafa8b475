//! Keeps the conversions that must round to the nearest half, where Vulkan lets `FPRoundingMode`
//! say so: when the result is only stored to a buffer. Otherwise the rounding is computed.
//!
//! ```text
//! %h:f16 = convert %x !precise         %1:f32 = ... %x, rounded to a half ...
//! store %private, %h              =>   %h:f16 = convert %1
//!                                      store %private, %h
//! ```

use orchil_core_ir::{AddressSpace, InstFlags, InstId, Module, Op, Opcode, Use};
use orchil_core_transform::{Error, Polyfills, polyfill, rounds_to_nearest_half};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.may_have(InstFlags::PRECISE) {
        return Ok(());
    }
    let undecorated = module.find_where(&[Opcode::Convert], |inst| {
        rounds_to_nearest_half(module, inst) && !is_only_stored(module, inst)
    });
    match undecorated.is_empty() {
        true => Ok(()),
        false => polyfill(module, Polyfills::NEAREST_HALF),
    }
}

fn is_only_stored(module: &Module, inst: InstId) -> bool {
    let is_store = |user: Use| {
        module.op(user.inst) == Op::Store
            && module.space(module.operand(user.inst, 0)) == Some(AddressSpace::Storage)
    };
    (module.result(inst)).is_some_and(|half| module.uses(half).all(is_store))
}
