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
    AddressSpace, Attributes, Barrier, Builder, Builtin, FunctionId, Module, Op, Position,
    ReferencedModuleVars, Scope, Semantics, TypeId, ValueId,
};

use crate::Error;

const INDEX: Builtin = Builtin::LocalInvocationIndex;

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
        let index = invocation_index(b, entry);
        let zero = b.module.zero(b.ty(index));
        let is_first = b.eq(index, zero);
        b.when(is_first, |b| {
            for &var in reached.of(entry) {
                initial(b.module, var).map(|value| b.store(var, value));
            }
        });
        let barrier = Barrier {
            execution: Scope::Workgroup,
            memory: Scope::Workgroup,
            semantics: Semantics::ACQUIRE | Semantics::RELEASE | Semantics::WORKGROUP,
        };
        b.effect(Op::Barrier(barrier), &[]);
    }
    for declaration in declarations {
        module.set_operands(declaration, &[]);
    }
    Ok(())
}

fn invocation_index(b: &mut Builder<'_>, entry: FunctionId) -> ValueId {
    let mut params = b.module.params(entry).iter();
    match params.find_map(|&param| Some((param, path_to_index(b.module.attributes(param))?))) {
        Some((param, path)) if path.is_empty() => param,
        Some((param, path)) => b.access(param, path),
        None => {
            let param = b.module.add_param(entry, TypeId::U32);
            b.module.set_attributes(param, Attributes::builtin(INDEX));
            b.named(INDEX.name(), param)
        }
    }
}

/// The members that lead to the builtin within a parameter.
fn path_to_index(attributes: &Attributes) -> Option<Vec<u32>> {
    if attributes.builtin == Some(INDEX) {
        return Some(Vec::new());
    }
    let mut members = (0..).zip(&attributes.members);
    members.find_map(|(index, member)| Some([vec![index], path_to_index(member)?].concat()))
}
