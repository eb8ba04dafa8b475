//! Finds the uses of buffer addresses, for targets that lack them.

use orchil_core_ir::{Module, Opcode};

use crate::Error;

/// Refuses a module that computes with an address or goes through one. `advice` says what the user
/// can do instead. An address that is only copied is plain data, and passes.
pub fn refuse_buffer_addresses(module: &Module, advice: &str) -> Result<(), Error> {
    match module.find_codes(&[Opcode::Dereference, Opcode::StepAddress])[..] {
        [] => Ok(()),
        [first, ..] => Err(Error::unsupported("a buffer device address", advice).at(module, first)),
    }
}
