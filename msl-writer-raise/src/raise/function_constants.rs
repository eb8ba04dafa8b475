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

use orchil_core_ir::{Module, Op, Opcode, Stage};
use orchil_core_transform::specialize::{self, Scope};
use orchil_core_transform::{Error, sink_module_code};
use rustc_hash::FxHashMap;

use super::add_mode;
use super::casts::as_numbers;
use crate::dialect::VARIABLE_SIZE;

const FUNCTION_CONSTANTS: u32 = 1 << 16;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    if (module.insts(module.root())).all(|inst| module.op(inst) == Op::Var) {
        return Ok(());
    }
    specialize::run(
        module,
        &specialize::Options::new(Vec::new(), Scope::ArrayLengths),
    )?;
    // The threads of a mesh function share out its vertices by their number, which must be known.
    let is_mesh = |entry| module[entry].stage() == Some(Stage::Mesh);
    if module.has(Opcode::Extent) && module.entry_points().any(is_mesh) {
        specialize::run(module, &specialize::Options::default())?;
    }
    fix_threadgroup_size(module)?;
    sink_module_code(module)?;
    if module.has(Opcode::Override) {
        claim_indices(module)?;
    }
    Ok(())
}

/// The host chooses the size when it dispatches, so a size that depends on function constants is
/// only reported, as their defaults make it. What the shader computes from them still follows them.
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
        add_mode(module, entry, &VARIABLE_SIZE);
    }
    for extent in module.find_codes(&[Opcode::Extent]) {
        module.destroy(extent);
    }
    Ok(())
}

/// Drops the constants that nothing uses, and checks that the others can have their ids as indices.
/// Constants that share an id read the bytes of one function constant.
fn claim_indices(module: &mut Module) -> Result<(), Error> {
    let mut sizes = FxHashMap::default();
    for inst in module.find_codes(&[Opcode::Override]) {
        let used = module.result(inst).filter(|&it| module.is_used(it));
        let Some(id) = used.and_then(|it| module.attributes(it).spec_id) else {
            module.replace_inst(inst, module.operand(inst, 0));
            continue;
        };
        // Vulkan passes a boolean in four bytes.
        let size = module.types.size(as_numbers(module.result_ty(inst)));
        let advice = if id >= FUNCTION_CONSTANTS {
            "function constants have indices below 65536; renumber it or give it a value"
        } else if *sizes.entry(id).or_insert(size) != size {
            "constants of different sizes share it; renumber one or give them a value"
        } else {
            continue;
        };
        let feature = format!("the specialization constant id {id}");
        return Err(Error::unsupported(feature, advice).at(module, inst));
    }
    Ok(())
}
