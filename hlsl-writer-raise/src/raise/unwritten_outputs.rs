//! Writes the system values that a geometry or mesh shader declares and never outputs, since DXC
//! refuses a shader without a store to each. The store is under a condition that never holds, which
//! no compiler can tell.
//!
//! ```text
//! hlsl.SetMeshOutputCounts 0u, 0u    =>    hlsl.SetMeshOutputCounts 0u, 0u
//!                                          if (eq %local_invocation_index, 0xFFFFFFFFu) {
//!                                            store (access %mesh_vertices, 0u, 0u), vec4<f32>()
//!                                          }
//! ```

use orchil_core_ir::{
    Builder, Builtin, FunctionId, Functions, InstId, Module, Position, Stage, Type, TypeId,
};
use orchil_core_transform::Error;

use super::dead_branches::{Running, never};
use crate::dialect::{APPEND, SET_MESH_OUTPUT_COUNTS, perform};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for entry in module.entry_points().collect::<Functions>() {
        match module[entry].stage() {
            Some(Stage::Geometry) => append_to_idle_streams(module, entry),
            Some(Stage::Mesh) => store_to_idle_members(module, entry),
            _ => {}
        }
    }
    Ok(())
}

fn append_to_idle_streams(module: &mut Module, entry: FunctionId) {
    let may_run = Running::of(module, entry);
    let appends = module.find(|op| op == APPEND.op());
    for stream in module.params(entry).to_vec() {
        let Type::Dialect(_, Some(vertex)) = module.types[module.content_ty(stream)] else {
            continue;
        };
        let is_own = |append| module.ty(module.operand(append, 0)) == module.ty(stream);
        if !appends.iter().any(|&it| may_run[it] && is_own(it)) {
            let b = &mut Builder::new(module, Position::Start(module[entry].body()));
            never(b, entry, Builtin::PrimitiveId, |b| {
                let zero = b.module.zero(vertex);
                perform(b, &APPEND, &[stream, zero]);
            });
        }
    }
}

fn store_to_idle_members(module: &mut Module, entry: FunctionId) {
    let may_run = Running::of(module, entry);
    let mut idle = Vec::new();
    for &array in module.params(entry) {
        for (member, attributes) in (0u32..).zip(&module.attributes(array).members) {
            let selects_it = |access: InstId| {
                let index = module.operands(access).get(2);
                may_run[access] && index.and_then(|&it| module.constant_u32(it)) == Some(member)
            };
            if module.pointer(array).is_some()
                && attributes.builtin.is_some()
                && !module.uses(array).any(|user| selects_it(user.inst))
            {
                idle.push((array, member));
            }
        }
    }
    let sizing = module.find(|op| op == SET_MESH_OUTPUT_COUNTS.op());
    let mut sizing = sizing.into_iter();
    let sizing = sizing.find(|&it| module.function_of(it) == Some(entry));
    let Some(sizing) = sizing.filter(|_| !idle.is_empty()) else {
        return;
    };
    // Outputs may be written only once the size is set.
    if !may_run[sizing] {
        let zero = module.zero(TypeId::U32);
        module.set_operands(sizing, &[zero, zero]);
        module.place(sizing, Position::Start(module[entry].body()));
    }
    let b = &mut Builder::after(module, sizing);
    never(b, entry, Builtin::LocalInvocationIndex, |b| {
        for (array, member) in idle {
            let pointer = b.access(array, [0, member]);
            let zero = b.module.zero(b.module.content_ty(pointer));
            b.store(pointer, zero);
        }
    });
}
