//! Chooses the shared polyfills: Vulkan counts and moves bits only in 32-bit integers, and has an
//! integer dot product only on some devices.
//!
//! ```text
//! %n:u16 = bit_count %x   =>   %1:u32 = convert %x
//!                              %2:u32 = bit_count %1
//!                              %n:u16 = convert %2
//! ```

use orchil_core_ir::{Module, Opcode};
use orchil_core_transform::{Error, Polyfills, polyfill};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let mut polyfills = Polyfills::BIT_SCANS_IN_32_BITS | Polyfills::INTEGER_DOT;
    polyfills.set(Polyfills::BIT_FIELDS, has_odd_bit_fields(module));
    polyfill(module, polyfills)
}

fn has_odd_bit_fields(module: &Module) -> bool {
    let is_odd = |inst| {
        let lanes = module.ty(module.operand(inst, 0)).lanes();
        lanes.is_some_and(|it| it.scalar.bits() != 32)
    };
    let fields = module.find_codes(&[Opcode::ExtractBits, Opcode::InsertBits]);
    fields.into_iter().any(is_odd)
}
