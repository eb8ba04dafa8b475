//! Lets a discarded pixel run on where that is harmless. A return would cost a branch around the
//! rest of the shader, and a second value for each output.
//!
//! ```text
//! if $if1 %is_clear { kill }    =>    if $if1 %is_clear { demote; exit $if1 }
//! ```
//!
//! Direct3D drops the writes of such a pixel, and leaves it out of wave operations. But it could
//! stay in a loop for ever, or choose a descriptor that does not exist.

use orchil_core_ir::{Module, Opcode};
use orchil_core_transform::{Error, demote_in_branches};

use crate::dialect::register_class;
use crate::{BufferAddresses, Options};

/// Loops, and the ops that later passes may turn into loops.
const MAY_LOOP: &[Opcode] = &[Opcode::Loop, Opcode::Atomic, Opcode::SubgroupScan];

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    if !module.has(Opcode::Kill)
        || module.has_any(MAY_LOOP)
        || options.buffer_addresses == BufferAddresses::Table
        || has_descriptor_array(module)
    {
        return Ok(());
    }
    demote_in_branches(module);
    Ok(())
}

fn has_descriptor_array(module: &Module) -> bool {
    let is_array = |var| module.types.as_array(module.content_ty(var)).is_some();
    (module.module_vars()).any(|var| register_class(module, var).is_some() && is_array(var))
}
