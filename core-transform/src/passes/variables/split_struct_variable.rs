//! Gives each member of a struct variable a variable of its own.
//!
//! ```text
//! %w:ptr<function, Window> = var             %w_taps:ptr<function, array<f32, 9>> = var
//! store (access %w, 0u, %i), %x       =>     %w_gain:ptr<function, f32> = var
//! %1:Window = load %w                        store (access %w_taps, %i), %x
//!                                            %1:Window = construct (load %w_taps), (load %w_gain)
//! ```

use orchil_core_ir::{AddressSpace, Builder, InstId, Member, Module, Op, TypeId, ValueId};

use crate::{Error, part_of, shorten_access};

/// Splits a function or private variable that holds a struct, and says whether it could. It cannot
/// if a pointer to the whole goes anywhere but to a load, a store or an access to a member.
pub fn split_struct_variable(module: &mut Module, var: ValueId) -> Result<bool, Error> {
    let Some(declaration) = module.def(var).filter(|&it| can_split(module, it, var)) else {
        return Ok(false);
    };
    let ty = module.content_ty(var);
    let members = declare_members(&mut Builder::before(module, declaration), declaration, var);
    for user in module.uses_vec(var) {
        replace_use(module, user.inst, ty, &members);
        Error::check_growth(module)?;
    }
    module.destroy(declaration);
    Ok(true)
}

fn can_split(module: &Module, declaration: InstId, var: ValueId) -> bool {
    let is_replaceable = |user: InstId| match module.op(user) {
        Op::Access => module.operands(user).len() > 1,
        op => matches!(op, Op::Load | Op::Store),
    };
    let ty = module.content_ty(var);
    module.op(declaration) == Op::Var
        && matches!(
            module.space(var),
            Some(AddressSpace::Function | AddressSpace::Private)
        )
        && module.types.is_data(ty)
        && !module.types.members(ty).is_empty()
        && module.uses(var).all(|user| is_replaceable(user.inst))
}

fn declare_members(b: &mut Builder<'_>, declaration: InstId, var: ValueId) -> Vec<ValueId> {
    let space = b.module.space(var).unwrap_or(AddressSpace::Function);
    let initial = b.module.operands(declaration).first().copied();
    let members = b.module.types.members(b.module.content_ty(var)).to_vec();
    let declare = |(index, member): (u32, Member)| {
        let initial = initial.map(|whole| part_of(b, whole, &[index]));
        let ty = b.module.types.pointer(space, member.ty);
        let part = b.typed(Op::Var, ty, initial.as_slice());
        match (b.module.name(var), member.name) {
            (Some(whole), Some(own)) => b.named(format!("{whole}_{own}"), part),
            _ => part,
        }
    };
    (0..).zip(members).map(declare).collect()
}

fn replace_use(module: &mut Module, inst: InstId, ty: TypeId, members: &[ValueId]) {
    let b = &mut Builder::replacing(module, inst);
    match b.module.op(inst) {
        Op::Load => {
            let parts: Vec<_> = members.iter().map(|&member| b.load(member)).collect();
            let whole = b.construct(ty, &parts);
            module.replace_inst(inst, whole);
        }
        Op::Store => {
            let whole = b.module.operand(inst, 1);
            for (index, &member) in (0..).zip(members) {
                let part = part_of(b, whole, &[index]);
                b.store(member, part);
            }
            module.destroy(inst);
        }
        _ => {
            let index = module.constant_u32(module.operand(inst, 1)).unwrap_or(0);
            shorten_access(module, inst, members[index as usize]);
        }
    }
}
