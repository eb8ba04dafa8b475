//! Divides by one where an integer divisor is known to be zero, as a specialization constant may be.
//!
//! SPIR-V leaves the result open. DXC makes it an undefined value, and then refuses to store that,
//! even in code that never runs.
//!
//! ```text
//! %q:u32 = div %n, 0u      =>      %q:u32 = div %n, 1u
//! ```

use orchil_core_ir::{Module, Opcode};
use orchil_core_transform::{Error, ValueRanges};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let mut divisions = module.find_codes(&[Opcode::Div, Opcode::Rem]);
    let mut ranges = ValueRanges::new(module);
    divisions.retain(|&inst| {
        let divisor = ranges.of(module.operand(inst, 1));
        divisor.is_some_and(|it| it.single() == Some(0))
    });
    for inst in divisions {
        let one = module.splat_bits(module.result_ty(inst), 1);
        module.set_operand(inst, 1, one);
    }
    Ok(())
}
