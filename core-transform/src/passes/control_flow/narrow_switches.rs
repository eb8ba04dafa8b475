//! Switches on the number of the case where the selector has 64 bits, for targets that compare 32.
//!
//! ```text
//! switch %wide {                  %1:u32 = select (eq %wide, 4294967297u64), 1u, 0u
//!   [4294967297]: …        =>     switch %1 {
//!   [default]: …                    [1]: …
//! }                                 [default]: …
//!                                 }
//! ```

use orchil_core_ir::{Builder, InstId, Module, Opcode};

use crate::Error;

/// Leaves no `switch` on a 64-bit integer.
pub fn narrow_switches(module: &mut Module) -> Result<(), Error> {
    for switch in module.find_codes(&[Opcode::Switch]) {
        narrow(module, switch);
    }
    Ok(())
}

fn narrow(module: &mut Module, switch: InstId) {
    let wide = module.operand(switch, 0);
    let Some(scalar) = module
        .ty(wide)
        .as_scalar()
        .filter(|scalar| scalar.bits() == 64)
    else {
        return;
    };
    let mut b = Builder::before(module, switch);
    let mut chosen = b.value(0u32);
    for index in 0..b.module.cases(switch).len() {
        let number = index as u32 + 1;
        let values = std::mem::take(&mut b.module.cases_mut(switch)[index].values);
        for &bits in &values {
            let value = b.module.scalar_constant(scalar, bits);
            let is_it = b.eq(wide, value);
            chosen = b.select(is_it, number, chosen);
        }
        if !values.is_empty() {
            b.module.cases_mut(switch)[index].values.push(number.into());
        }
    }
    module.set_operand(switch, 0, chosen);
}
