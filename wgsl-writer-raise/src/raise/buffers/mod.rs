//! The passes that make WGSL's types lie on the bytes that SPIR-V's do.

pub(super) mod atomic_types;
pub(super) mod layouts;
mod stored_types;
pub(super) mod words;

use orchil_core_ir::{Module, Type, ValueId};
use orchil_core_transform::{self as shared, Error};

/// The variables that are one buffer each.
fn buffers(module: &Module) -> Vec<ValueId> {
    let is_buffer = |&var: &ValueId| module.space(var).is_some_and(|it| it.is_buffer());
    module.module_vars().filter(is_buffer).collect()
}

/// Splits copies of arrays and structs, whose types in a buffer are not those of values.
pub(super) fn split_accesses(module: &mut Module) -> Result<(), Error> {
    shared::split_buffer_accesses(module, |types, pointer| {
        matches!(types[pointer.pointee], Type::Array(_) | Type::Struct(_))
    })
}
