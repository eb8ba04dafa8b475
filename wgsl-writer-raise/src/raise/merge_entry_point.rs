//! Moves the shader's own code back into the wrapper that passes its inputs and outputs, and makes
//! the private variables that only the entry point uses local to it.
//!
//! ```text
//! %color:ptr<private, f32> = var
//! %main_inner = func(%x:f32) { store %color, %x  ret }      %main = @fragment func(%x:f32):f32 {
//! %main = @fragment func(%x:f32):f32 {                 =>     %color:ptr<function, f32> = var
//!   call %main_inner, %x                                      store %color, %x
//!   ret (load %color)                                         ret (load %color)
//! }                                                         }
//! ```
//!
//! That reads better, and WGSL's uniformity analysis follows local variables but not private ones.

use orchil_core_ir::{AddressSpace, FunctionId, Module, Position, ValueId};
use orchil_core_transform::shader_io::move_to_space;
use orchil_core_transform::{Error, merge_wrapper};

use super::entry_point;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let entry = entry_point(module)?;
    merge_wrapper(module, entry);
    let privates: Vec<_> = module.module_vars_in(AddressSpace::Private).collect();
    for var in privates.into_iter().rev() {
        if (module.uses(var)).all(|user| module.function_of(user.inst) == Some(entry)) {
            localize(module, entry, var);
        }
    }
    Ok(())
}

fn localize(module: &mut Module, entry: FunctionId, var: ValueId) {
    let Some(inst) = module.def(var) else { return };
    let initial = module.operands(inst).first();
    if initial.is_some_and(|&it| module.is_zero(it)) {
        // `declare_variables` brings it back if it is needed.
        module.set_operands(inst, &[]);
    } else if initial.is_some() && !module.content_ty(var).is_numeric() {
        return;
    }
    module.place(inst, Position::Start(module[entry].body()));
    move_to_space(module, var, AddressSpace::Function);
}
