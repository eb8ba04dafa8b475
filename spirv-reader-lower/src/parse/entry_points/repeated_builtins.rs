//! Merges the variables that one entry point lists for the same builtin. SPIR-V has two names for
//! some, such as `HitTNV` and `RayTmaxKHR`, and the IR takes each builtin once.
//!
//! The id of the later variable comes to stand for the first. If the two are integers of different
//! signedness, it stands for a private copy, which the entry point fills when it starts.

use orchil_core_ir::{AddressSpace, Attributes, Builder, Builtin, TypeId, ValueId};
use smallvec::SmallVec;

use super::Interface;
use crate::error::Result;
use crate::parse::Parser;
use crate::parse::arithmetic::Sign;

/// A builtin, as an input or as an output.
#[derive(Clone, Copy, PartialEq)]
struct Role {
    space: AddressSpace,
    builtin: Builtin,
}

/// A private variable that holds the bits of an input.
struct PrivateCopy {
    private: ValueId,
    input: ValueId,
}

pub(super) fn merge(p: &mut Parser<'_>, interfaces: &[Interface<'_>]) -> Result<()> {
    let mut copies = Vec::new();
    for interface in interfaces {
        merge_within(p, interface, &mut copies)?;
    }
    for PrivateCopy { private, input } in copies {
        for interface in interfaces {
            p.budget.spend(interface.ids().len())?;
            if (interface.ids()).any(|id| p.defined_value(id).is_ok_and(|one| one == private)) {
                let mut b = Builder::in_function(p.b.module, interface.function);
                let value = b.load(input);
                let value = b.bitcast(b.module.content_ty(private), value);
                b.store(private, value);
            }
        }
    }
    Ok(())
}

fn merge_within(
    p: &mut Parser<'_>,
    interface: &Interface<'_>,
    copies: &mut Vec<PrivateCopy>,
) -> Result<()> {
    let mut firsts = SmallVec::<[(Role, ValueId); 8]>::new();
    for id in interface.ids() {
        let Some((again, role)) = p
            .defined_value(id)
            .ok()
            .and_then(|it| Some((it, role(p, it)?)))
        else {
            continue;
        };
        let Some(&(_, first)) = firsts.iter().find(|(known, _)| *known == role) else {
            firsts.push((role, again));
            continue;
        };
        let [ty, first_ty] = [again, first].map(|variable| p.b.module.content_ty(variable));
        if ty == first_ty {
            let flags = p.b.module.attributes(again).flags;
            p.b.module.attributes_mut(first).flags |= flags;
            p.variables.volatile[first] |= p.variables.volatile[again];
            p.define(id, first)?;
        } else if role.space == AddressSpace::Input && differ_in_sign(ty, first_ty) {
            let name = role.builtin.name();
            let private =
                p.b.module_var(name, AddressSpace::Private, ty, Attributes::default());
            copies.push(PrivateCopy {
                private,
                input: first,
            });
            p.define(id, private)?;
        }
    }
    Ok(())
}

fn role(p: &Parser<'_>, variable: ValueId) -> Option<Role> {
    Some(Role {
        builtin: p.b.module.attributes(variable).builtin?,
        space: p.b.module.space(variable)?,
    })
}

fn differ_in_sign(a: TypeId, b: TypeId) -> bool {
    Sign::Unsigned.on(a) == Sign::Unsigned.on(b)
}
