//! Makes one raw buffer of the storage buffers that share a binding.
//!
//! Each alias keeps its own type until its accesses have become byte offsets. They then go to the
//! one variable that has been given the register.
//!
//! ```text
//! %words = var [@binding(0, 1)]                   %words = var [@binding(0, 1)]
//! %vectors = var [@binding(0, 1)]           =>
//! %1 = hlsl.method_Load4 %vectors, %offset        %1 = hlsl.method_Load4 %words, %offset
//! ```

use std::collections::BTreeMap;

use orchil_core_ir::{AddressSpace, AttributeFlags, Binding, Builder, Module, Op, ValueId};
use orchil_core_transform::bindings::{Placement, descriptor_count, resource_name};
use orchil_core_transform::{BufferAddress, Error};
use smallvec::SmallVec;

use super::resource_types::make_writable;
use crate::dialect::{is_coherent, is_structured};

/// For each variable that is not declared, the one that stands in for it.
#[derive(Default)]
pub(super) struct Aliases(BTreeMap<ValueId, ValueId>);

impl Aliases {
    /// Chooses the variable that each binding keeps: the first of those with the most descriptors.
    /// All become writable if one is, since a resource cannot be an SRV and a UAV at once.
    pub(super) fn choose(module: &mut Module) -> Result<Self, Error> {
        let mut buffers: SmallVec<[(Binding, ValueId); 8]> = module
            .module_vars_in(AddressSpace::Storage)
            .filter(|&var| !is_structured(module, var) && dimensions(module, var) <= 1)
            .filter_map(|var| Some((module.attributes(var).binding?, var)))
            .collect();
        buffers.sort_by_key(|&(binding, var)| {
            let count = descriptor_count(&module.types, module.content_ty(var));
            let size = (count.unwrap_or(u32::MAX), dimensions(module, var));
            (binding, std::cmp::Reverse(size))
        });
        let mut stand_ins = BTreeMap::new();
        for group in buffers.chunk_by(|one, next| one.0 == next.0) {
            let [(_, kept), aliases @ ..] = group else {
                continue;
            };
            if !aliases.is_empty() && group.iter().any(|&(_, var)| is_writable(module, var)) {
                group
                    .iter()
                    .for_each(|&(_, var)| make_writable(module, var));
            }
            stand_ins.extend(aliases.iter().map(|&(_, alias)| (alias, *kept)));
        }
        Ok(Self(stand_ins))
    }

    /// Whether another variable stands in for this one.
    pub(super) fn contains(&self, var: ValueId) -> bool {
        self.0.contains_key(&var)
    }

    /// Lists each alias behind the variable that stands in for it, with the same register.
    pub(super) fn add_placements(&self, module: &Module, placements: &mut Vec<Placement>) {
        if self.0.is_empty() {
            return;
        }
        let positions: BTreeMap<_, _> = placements.iter().map(|it| it.variable).zip(0..).collect();
        for (&alias, kept) in &self.0 {
            let mut placement = placements[positions[kept]].clone();
            placement.name = resource_name(module, alias);
            placement.pointer = module.pointer(alias).unwrap_or(placement.pointer);
            placements.push(placement);
        }
        placements.sort_by_key(|it| positions[&it.variable]);
    }

    /// Redirects the intrinsics that use an alias, which leaves it unused.
    pub(super) fn merge(&self, module: &mut Module) -> Result<(), Error> {
        for (&alias, &kept) in &self.0 {
            if is_coherent(module.attributes(alias)) {
                module.attributes_mut(kept).flags |= AttributeFlags::COHERENT;
            }
            let mut users: Vec<_> = module.final_uses(alias).map(|user| user.inst).collect();
            users.retain(|&user| matches!(module.op(user), Op::Dialect(_)));
            users.sort_unstable();
            for user in users {
                let mut address = BufferAddress::of(module, module.operand(user, 0));
                let b = &mut Builder::before(module, user);
                // A single buffer is the first of an array at its binding.
                if address.descriptor.len() < dimensions(b.module, kept) {
                    address.descriptor.push(b.value(0u32));
                }
                address.root = kept;
                let buffer = address.buffer(b);
                module.set_operand(user, 0, buffer);
            }
        }
        Ok(())
    }
}

/// How many indices choose one of the variable's buffers.
fn dimensions(module: &Module, var: ValueId) -> usize {
    let (types, content) = (&module.types, module.content_ty(var));
    (types.depth(content) - types.depth(types.innermost(content))) as usize
}

fn is_writable(module: &Module, var: ValueId) -> bool {
    module.pointer(var).is_some_and(|it| it.access.can_write())
}
