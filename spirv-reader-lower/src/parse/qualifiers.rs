//! Carries `non_uniform`, `coherent` and `volatile` from an access back to where a target states them.
//!
//! Compilers differ in which step from a descriptor array to its use they call non-uniform. Marking
//! every step lets a writer look only at the `access` that picks the descriptor. Likewise the Vulkan
//! memory model makes an access coherent, where most targets make a variable so.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, BlockOwner, InstFlags, Op as Ir, SideTable, ValueId, ValueKind,
};
use spirv::Decoration;

use super::Parser;
use super::words::Id;
use crate::error::Result;

#[derive(Default)]
pub(super) struct Qualifiers {
    /// The flags that each value has passed on already.
    passed: SideTable<ValueId, InstFlags>,
    /// Parameters whose arguments need a flag too, once all the calls are known.
    waiting: Vec<(ValueId, InstFlags)>,
}

/// Makes the instruction being read coherent, and the variable behind `resource`.
pub(super) fn make_coherent(p: &mut Parser<'_>, resource: ValueId) {
    p.b.flags |= InstFlags::COHERENT;
    mark(p, resource, InstFlags::COHERENT);
}

/// A parameter may be coherent or volatile where its argument is not. The argument then becomes so.
pub(super) fn qualify_parameter(p: &mut Parser<'_>, id: Id, param: ValueId) {
    if p.is_decorated(id, Decoration::Volatile) {
        p.variables.volatile[param] = !p.is_data(param);
        mark(p, param, InstFlags::VOLATILE);
    }
    if p.is_decorated(id, Decoration::Coherent) {
        mark(p, param, InstFlags::COHERENT);
    }
}

/// If the instruction being read is non-uniform, so is the choice of the resource that it uses.
#[inline]
pub(super) fn pass_on_non_uniform(p: &mut Parser<'_>, resource: ValueId) {
    if p.b.flags.contains(InstFlags::NON_UNIFORM) {
        mark(p, resource, InstFlags::NON_UNIFORM);
    }
}

/// Follows a pointer or a handle back to its variable or parameter.
fn mark(p: &mut Parser<'_>, mut value: ValueId, flag: InstFlags) {
    while !p.is_data(value) && !p.qualifiers.passed[value].contains(flag) {
        p.qualifiers.passed[value] |= flag;
        let module = &mut *p.b.module;
        let Some(inst) = module.def(value) else {
            return p.qualifiers.waiting.push((value, flag));
        };
        let is_resource = matches!(
            module.space(value),
            Some(AddressSpace::Storage | AddressSpace::Handle)
        );
        match (module.op(inst), flag) {
            (Ir::Var, InstFlags::COHERENT) if is_resource => {
                module.attributes_mut(value).flags |= AttributeFlags::COHERENT;
            }
            (Ir::Var, InstFlags::VOLATILE) if is_resource => {
                module.attributes_mut(value).flags |= AttributeFlags::VOLATILE;
            }
            (Ir::Var, _) | (_, InstFlags::COHERENT | InstFlags::VOLATILE) => {}
            _ => module.set_flags(inst, module.flags(inst) | flag),
        }
        value = module.operands(inst).first().copied().unwrap_or(value);
    }
}

/// Passes the flags of parameters on to their arguments.
pub(super) fn pass_to_callers(p: &mut Parser<'_>) -> Result<()> {
    while let Some((param, flag)) = p.qualifiers.waiting.pop() {
        let module = &*p.b.module;
        if let ValueKind::Param(block) = module.kind(param)
            && let BlockOwner::Function(function) = module.owner(block)
            && let Some(index) = module.params(function).iter().position(|&one| one == param)
        {
            p.budget.spend(index)?;
            for call in module.calls(function) {
                mark(p, p.b.module.operand(call, index), flag);
            }
        }
    }
    Ok(())
}
