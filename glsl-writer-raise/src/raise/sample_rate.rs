//! Keeps a fragment shader running for each sample, although it uses no input that asks for that.
//! Drivers drop such an input, so the sample index is read by a test that never holds.
//!
//! ```text
//! %1:i32 = load %sample_index      =>      if (lt (load %sample_index), 0i) { kill }
//! ```

use orchil_core_ir::{AddressSpace, Builder, Builtin, InstId, Module, Op, Position, TypeId};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::shades_samples;

use super::only_entry_point;
use super::shader_io::builtin_input;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let inputs = module.module_vars_in(AddressSpace::Input);
    let inputs = inputs.filter(|&var| shades_samples(module.attributes(var)));
    let users = inputs.flat_map(|var| module.uses(var));
    let users: Vec<InstId> = users.map(|user| user.inst).collect();
    let is_idle = |&inst: &InstId| module.result(inst).is_some_and(|it| !module.is_used(it));
    if users.is_empty() || !users.iter().all(is_idle) {
        return Ok(());
    }
    let body = module[only_entry_point(module)?.0].body();
    let b = &mut Builder::new(module, Position::Start(body));
    let index = builtin_input(b, Builtin::SampleIndex, TypeId::I32);
    let never = b.lt(index, 0);
    b.when(never, |b| _ = b.effect(Op::Kill, &[]));
    users.into_iter().for_each(|inst| module.destroy(inst));
    Ok(())
}
