//! Leaves only function constants and variables at program scope.
//!
//! A function constant cannot size an array, so those that do are fixed at their defaults.
//! Metal allows few expressions at program scope, so what is computed from specialization constants
//! moves into the functions that use it. Metal's compiler folds it once the constants are known.
//!
//! ```text
//! %n:u32 = override 4u [@spec_id(0)]      %n:u32 = override 4u [@spec_id(0)]
//! %half:u32 = div %n, 2u                  %f = func():u32 {
//! %f = func():u32 {                         %half:u32 = div %n, 2u
//!   ret %half                               ret %half
//! }                                       }
//! ```

use orchil_core_ir::{Module, Op, Opcode};
use orchil_core_transform::specialize::{self, Scope};
use orchil_core_transform::{Error, sink_module_code};
use rustc_hash::FxHashSet;

const FUNCTION_CONSTANTS: u32 = 1 << 16;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if (module.insts(module.root())).all(|inst| module.op(inst) == Op::Var) {
        return Ok(());
    }
    specialize::run(
        module,
        &specialize::Options::new(Vec::new(), Scope::ArrayLengths),
    )?;
    fix_threadgroup_size(module)?;
    sink_module_code(module)?;
    if module.has(Opcode::Override) {
        claim_indices(module)?;
    }
    Ok(())
}

/// The size is no part of a kernel, so it is only reported, as the defaults make it. What the
/// shader computes from the same constants still follows them.
fn fix_threadgroup_size(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Extent) {
        return Ok(());
    }
    let mut fixed = module.clone();
    specialize::run(&mut fixed, &specialize::Options::default())?;
    for entry in fixed.entry_points() {
        module[entry]
            .entry_point
            .clone_from(&fixed[entry].entry_point);
    }
    for extent in module.find_codes(&[Opcode::Extent]) {
        module.destroy(extent);
    }
    Ok(())
}

/// Drops the constants that nothing uses, and checks that the others can have their ids as indices.
fn claim_indices(module: &mut Module) -> Result<(), Error> {
    let mut taken = FxHashSet::default();
    for inst in module.find_codes(&[Opcode::Override]) {
        let used = module.result(inst).filter(|&it| module.is_used(it));
        match used.and_then(|it| module.attributes(it).spec_id) {
            None => module.replace_inst(inst, module.operand(inst, 0)),
            Some(id) if id < FUNCTION_CONSTANTS && taken.insert(id) => {}
            Some(id) => {
                return Err(Error::unsupported(
                    format!("the specialization constant id {id}"),
                    "function constants need distinct indices below 65536; renumber it or give it a value",
                ));
            }
        }
    }
    Ok(())
}
