//! Makes a fragment shader that runs for each sample also write memory for each sample. Metal may
//! run the code that depends on no sample only once for the pixel, so all of it is made to depend on one.
//!
//! ```text
//! %main = @fragment func(%sample:u32 [@sample_index]) {
//!                                          =>      if (eq %sample, (sub (msl.volatile_zero), 1u)) { ret }
//! ```

use orchil_core_ir::{Builder, Builtin, FunctionId, Module, Position, TypeId, ValueId};
use orchil_core_transform::Error;

use super::discards::may_write;
use super::opaque_zero;

pub(in crate::raise) fn run(module: &mut Module, entry: FunctionId) -> Result<(), Error> {
    let is_sample = |&it: &ValueId| module.attributes(it).builtin == Some(Builtin::SampleIndex);
    let sample = module.params(entry).iter().copied().find(is_sample);
    let Some(sample) = sample.filter(|_| may_write(module)) else {
        return Ok(());
    };
    let ty = module[entry].return_type;
    let result = (ty != TypeId::VOID).then(|| module.zero(ty));
    let b = &mut Builder::new(module, Position::Start(module[entry].body()));
    let zero = opaque_zero(b);
    let no_sample = b.sub(zero, 1u32);
    let never = b.eq(sample, no_sample);
    b.when(never, |b| _ = b.ret(result));
    Ok(())
}
