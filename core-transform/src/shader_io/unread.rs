//! What an input means although the shader does not read it.

use orchil_core_ir::{AttributeFlags, Attributes, Builtin, FunctionId, Module, Sampling, ValueId};

use super::declare::flatten_value;
use super::{Direction, Io};
use crate::Error;

/// Whether an input, or one of its members, makes a fragment shader run once for each sample.
pub fn shades_samples(input: &Attributes) -> bool {
    matches!(
        input.builtin,
        Some(Builtin::SampleIndex | Builtin::SamplePosition)
    ) || input.sampling == Some(Sampling::Sample)
        || input.members.iter().any(shades_samples)
}

/// Whether an entry point's parameter is there only to say that the source declares it.
pub(super) fn is_unread(module: &Module, param: ValueId) -> bool {
    (module.attributes(param).flags).contains(AttributeFlags::UNREAD) && !module.is_used(param)
}

/// Removes the `@unread` parameters of an entry point, and gives their members.
///
/// The driver drops such parameters. A backend calls this first if its target links stages by
/// position, so that an input which is left out would move those behind it.
pub fn take_unread_inputs(module: &mut Module, entry: FunctionId) -> Result<Vec<Io>, Error> {
    let mut inputs = Vec::new();
    for &param in module.params(entry) {
        if let Some(stage) = module[entry].stage().filter(|_| is_unread(module, param)) {
            let flattened = flatten_value(module, stage, Direction::Input, param)?;
            inputs.extend(flattened.into_members().map(|(io, _)| io));
        }
    }
    drop_unread_inputs(module, entry);
    Ok(inputs)
}

pub(super) fn drop_unread_inputs(module: &mut Module, entry: FunctionId) {
    let params = module.params(entry).iter().copied();
    let mut unread: Vec<_> = params.filter(|&param| is_unread(module, param)).collect();
    unread.sort_unstable();
    module.retain_block_params(module[entry].body(), |it| {
        unread.binary_search(&it).is_err()
    });
}
