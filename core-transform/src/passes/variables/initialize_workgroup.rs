//! Stores the initial values of workgroup variables, for targets whose shared memory has none.
//!
//! ```text
//! %sum:ptr<workgroup, u32> = var 0u      %sum:ptr<workgroup, u32> = var
//! %main = @compute func() {              %main = @compute func(%index:u32 [@local_invocation_index]) {
//!   …                               =>     if (eq %index, 0u) { store %sum, 0u }
//! }                                        barrier workgroup
//!                                          …
//! ```

use orchil_core_ir::{
    AddressSpace, Barrier, Builder, Builtin, Module, Op, Position, ReferencedModuleVars, TypeId,
};

use crate::Error;
use crate::shader_io::builtin_input;

/// Leaves no workgroup variable with an initial value. It may add a builtin input, so run it
/// before [`shader_io`](crate::shader_io).
pub fn initialize_workgroup(module: &mut Module) -> Result<(), Error> {
    let initial = |module: &Module, var| module.operands(module.def(var)?).first().copied();
    let is_initialized =
        |var| module.space(var) == Some(AddressSpace::Workgroup) && initial(module, var).is_some();
    let declarations: Vec<_> = (module.module_vars_in(AddressSpace::Workgroup))
        .filter(|&var| is_initialized(var))
        .filter_map(|var| module.def(var))
        .collect();
    if declarations.is_empty() {
        return Ok(());
    }
    let reached = ReferencedModuleVars::new(module, is_initialized);
    for entry in module.entry_points().collect::<Vec<_>>() {
        if reached.of(entry).is_empty() {
            continue;
        }
        let start = Position::Start(module[entry].body());
        let b = &mut Builder::new(module, start);
        let index = builtin_input(b, entry, Builtin::LocalInvocationIndex, TypeId::U32);
        let zero = b.module.zero(b.ty(index));
        let is_first = b.eq(index, zero);
        b.when(is_first, |b| {
            for &var in reached.of(entry) {
                initial(b.module, var).map(|value| b.store(var, value));
            }
        });
        b.effect(Op::Barrier(Barrier::WORKGROUP), &[]);
    }
    for declaration in declarations {
        module.set_operands(declaration, &[]);
    }
    Ok(())
}
