//! Makes each member of a `cbuffer` a module-scope value, since HLSL puts its name in that scope.
//!
//! ```text
//! %ubo = var                            %ubo = var
//!                                       %ubo_view = hlsl.member %ubo, 0u
//!                                 =>    %ubo_lights = hlsl.member %ubo, 1u
//! %1 = access %ubo, 1u, %i              %1 = access %ubo_lights, %i
//! ```

use orchil_core_ir::{Builder, InstId, Module, Pointer, Type, ValueId, join_name};
use orchil_core_transform::{Error, shorten_access};
use smallvec::SmallVec;

use super::buffer_values::name_after_block;
use super::constant_buffers;
use crate::dialect::{MEMBER, call};

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for var in constant_buffers::variables(module) {
        name_members(module, var);
    }
    Ok(())
}

/// An array of buffers is no struct, and is printed as a `ConstantBuffer` with members of its own.
fn name_members(module: &mut Module, var: ValueId) -> Option<()> {
    let buffer = module.pointer(var)?;
    let block = module.types.as_struct(buffer.pointee)?.clone();
    let users: SmallVec<[InstId; 32]> = module.uses(var).map(|used| used.inst).collect();
    let prefix = module.name(var).cloned();
    let mut b = Builder::after(module, module.def(var)?);
    let mut members = SmallVec::<[ValueId; 16]>::new();
    for (index, member) in block.members.iter().enumerate() {
        let own = member
            .name
            .clone()
            .unwrap_or_else(|| join_name(&["member_", itoa::Buffer::new().format(index)]));
        let name = match &prefix {
            Some(prefix) => join_name(&[prefix, "_", &own]),
            None => own,
        };
        let operands = [var, b.value(index as u32)];
        let pointee = member.ty;
        let ty = (b.module.types).intern(Type::Pointer(Pointer { pointee, ..buffer }));
        let pointer = call(&mut b, &MEMBER, ty, &operands);
        members.push(b.named(name, pointer));
    }
    for &user in &users {
        let member = members[module.constant_u32(module.operand(user, 1))? as usize];
        shorten_access(module, user, member);
    }
    if prefix.is_none() {
        name_after_block(module, var);
    }
    Some(())
}
