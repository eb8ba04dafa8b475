//! Gives each entry point the signature that HLSL wants: one struct of inputs and one of outputs,
//! with one member for each location.
//!
//! ```text
//! %main = @fragment func(%uv:vec2<f32> [@location(0)]):vec4<f32> [@location(0)] { .. }
//! ```
//!
//! becomes
//!
//! ```text
//! %main = @fragment func(%inputs:main_inputs [@members([@location(0)])]):main_outputs [@members([@location(0)])] {
//!   %1:vec2<f32> = access %inputs, 0u
//!   %2:vec4<f32> = call %main_inner, %1
//!   %outputs:main_outputs = construct %2
//!   ret %outputs
//! }
//! ```
//!
//! A tessellation control shader becomes two entry points: the patch-constant function, then the
//! hull shader.

mod builtin_fields;
mod computed_inputs;
mod fields;
mod fragment;
mod hull;
mod lanes;
mod layout;
mod linear_quads;
mod options;
mod parameters;
mod state;
mod tessellation;
mod values;

use orchil_core_ir::{AddressSpace, DialectValue, FunctionId, Functions, Module, Stage};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{self as driver, StageInterface};
use rustc_hash::FxHashMap;

pub use options::StageOptions;

use crate::Options;
use crate::dialect::signature::SIGNATURE;

/// The bytes of workgroup memory that a mesh shader may have.
const MESH_MEMORY: u64 = 28 * 1024;

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    options.stage.check()?;
    let entry_points: Functions = module.entry_points().collect();
    let mut has_hull = false;
    let mut unread = FxHashMap::default();
    for entry in entry_points {
        let inputs = driver::take_unread_inputs(module, entry)?;
        if !inputs.is_empty() {
            unread.insert((module[entry].name.clone(), module[entry].stage()), inputs);
        }
        match module[entry].stage() {
            Some(Stage::TessControl) => {
                StageInterface::of(module, entry)?.check_fit(&options.io.linked)?;
                tessellation::prepare(module, entry, options)?;
                hull::split(module, entry)?;
                has_hull = true;
            }
            Some(Stage::TessEvaluation) => tessellation::prepare(module, entry, options)?,
            _ => {}
        }
    }

    // Each half of a hull shader has only some of the outputs, so their fit was checked above.
    let unlinked = has_hull.then(|| {
        let mut unlinked = options.io.clone();
        unlinked.linked.clear();
        unlinked
    });
    driver::run(module, unlinked.as_ref().unwrap_or(&options.io), |entry| {
        let key = (hull::shader_name(entry).into(), Some(entry.stage));
        let unread = unread.get(&key).map_or(&[][..], Vec::as_slice);
        Box::new(state::State::new(entry, options, unread))
    })?;

    for entry in module.entry_points().collect::<Functions>() {
        fragment::settle_modes(module, entry);
        linear_quads::flatten_workgroup(module, entry);
        check_mesh_memory(module, entry)?;
        if let Some(entry_point) = &mut module[entry].entry_point
            && entry_point.modes.dialect.is_empty()
        {
            entry_point.modes.dialect.push(DialectValue {
                attribute: &SIGNATURE,
                value: 0,
            });
        }
    }
    Ok(())
}

/// A mesh that cannot be written in place passes through workgroup memory, where it may not fit.
fn check_mesh_memory(module: &Module, entry: FunctionId) -> Result<(), Error> {
    if module[entry].stage() != Some(Stage::Mesh) {
        return Ok(());
    }
    let bytes: u64 = module
        .module_vars_in(AddressSpace::Workgroup)
        .filter(|&variable| module.is_used(variable))
        .map(|variable| module.types.size(module.content_ty(variable)))
        .sum();
    match bytes <= MESH_MEMORY {
        true => Ok(()),
        false => Err(Error::unsupported(
            format!("a mesh shader that needs {bytes} bytes of workgroup memory"),
            format!(
                "Direct3D allows {MESH_MEMORY}. Outputs need none if the entry point itself sets \
                 the size of the mesh once, and then writes each output whole"
            ),
        )),
    }
}
