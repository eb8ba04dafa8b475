//! Has a tessellation control shader write its vertex at the index `gl_InvocationID`, which GLSL
//! wants spelt out.
//!
//! ```text
//! %id:u32 = bitcast (load %invocation_id)
//! store (access %uv, %id), %value           =>    store (access %uv, (load %invocation_id)), %value
//! ```

use orchil_core_ir::{
    AddressSpace, BlockOwner, Builder, Builtin, Module, Op, Stage, TypeId, ValueId, ValueKind,
};
use orchil_core_transform::{Derived, Error};
use rustc_hash::FxHashSet;

use super::builtin_input;
use super::control_outputs::{indices_to, redirect};
use crate::dialect::builtins::is_per_vertex;
use crate::raise::stage_of;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    if stage_of(module)? != Stage::TessControl {
        return Ok(());
    }
    let mut outputs: Vec<ValueId> = module.module_vars_in(AddressSpace::Output).collect();
    outputs.retain(|&var| is_per_vertex(module, Stage::TessControl, var));
    let mut known = FxHashSet::default();
    for var in outputs {
        let users = Derived::of(module, var)
            .uses
            .into_iter()
            .map(|user| user.inst);
        let mut stores: Vec<_> = users.filter(|&inst| module.op(inst) == Op::Store).collect();
        stores.sort_unstable();
        for store in stores {
            let mut indices = indices_to(module, module.operand(store, 0));
            if !indices
                .first()
                .is_some_and(|&it| is_invocation_id(module, it, &mut known))
            {
                let feature =
                    "writing a vertex of the patch by another index than the invocation's";
                let advice = "in OpenGL each invocation writes only its own vertex";
                return Err(Error::unsupported(feature, advice).at(module, store));
            }
            let b = &mut Builder::before(module, store);
            indices[0] = builtin_input(b, Builtin::InvocationId, TypeId::I32);
            redirect(module, store, var, &indices);
        }
    }
    Ok(())
}

/// Whether all that can flow into a value, through casts, parameters and variables, is the
/// invocation's index. `seen` holds the values that need no second look.
fn is_invocation_id(module: &Module, value: ValueId, seen: &mut FxHashSet<ValueId>) -> bool {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        if !seen.insert(value) || module.attributes(value).builtin == Some(Builtin::InvocationId) {
            continue;
        }
        match module.kind(value) {
            ValueKind::Param(block) if module.pointer(value).is_none() => {
                let BlockOwner::Function(function) = module.owner(block) else {
                    return false;
                };
                let index = module.params(function).iter().position(|&it| it == value);
                let argument = |call| module.operand(call, index.unwrap_or(0));
                pending.extend(module.calls(function).into_iter().map(argument));
            }
            ValueKind::Result(inst) => match module.op(inst) {
                Op::Let | Op::Bitcast | Op::Load => pending.push(module.operand(inst, 0)),
                Op::Var
                    if matches!(
                        module.space(value),
                        Some(AddressSpace::Function | AddressSpace::Private)
                    ) =>
                {
                    pending.extend(module.operands(inst));
                    for user in module.uses(value) {
                        match module.op(user.inst) {
                            Op::Load => {}
                            Op::Store => pending.push(module.operand(user.inst, 1)),
                            _ => return false,
                        }
                    }
                }
                _ => return false,
            },
            _ => return false,
        }
    }
    true
}
