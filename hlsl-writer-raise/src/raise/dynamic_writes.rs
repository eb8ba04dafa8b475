//! Replaces the writes at an index that is not constant which FXC refuses as "not natively
//! addressable". A vector or matrix gets a test for each index, and an array in a struct is
//! copied out, written and copied back.
//!
//! ```text
//! store (access %v, %i), %x     =>    if (eq %i, 0u) { store (access %v, 0u), %x }
//!                                     if (eq %i, 1u) { store (access %v, 1u), %x }
//! ```

use orchil_core_ir::{AddressSpace, Builder, InstId, Module, Op, Opcode, Type, TypeId, ValueId};
use orchil_core_transform::{BufferAddress, Error};

use crate::ShaderModel;

pub(super) fn run(module: &mut Module, model: ShaderModel) -> Result<(), Error> {
    if model >= ShaderModel::V6_0 {
        return Ok(());
    }
    for inst in module.find_codes(&[Opcode::Store, Opcode::Insert]) {
        match module.op(inst) {
            Op::Store => store(module, inst),
            _ => insert(module, inst),
        }
        Error::check_growth(module)?;
    }
    Ok(())
}

/// Why FXC cannot write through a path.
enum Obstacle {
    /// The index at this position chooses one of `count` components or columns.
    Component { position: usize, count: u32 },
    /// The indices before this position lead to a member that is an array.
    MemberArray { position: usize },
}

fn first_obstacle(
    module: &Module,
    mut ty: TypeId,
    path: &[ValueId],
    is_shared: bool,
) -> Option<Obstacle> {
    let mut member = None;
    for (position, &index) in path.iter().enumerate() {
        match (module.types[ty], member) {
            (Type::Struct(_), _) => member = Some(position + 1),
            _ if module.is_constant(index) => {}
            (Type::Array(_), Some(position)) if !is_shared => {
                return Some(Obstacle::MemberArray { position });
            }
            (Type::Array(_), _) => {}
            _ => {
                return Some(Obstacle::Component {
                    position,
                    count: module.types.element_count(ty)?,
                });
            }
        }
        ty = module
            .types
            .element(ty, module.constant_u32(index).unwrap_or(0))?;
    }
    None
}

fn obstacle_in(module: &Module, root: ValueId, path: &[ValueId]) -> Option<Obstacle> {
    let pointer = module.pointer(root);
    let is_shared = pointer.is_some_and(|pointer| pointer.space == AddressSpace::Workgroup);
    first_obstacle(
        module,
        pointer.map_or(module.ty(root), |pointer| pointer.pointee),
        path,
        is_shared,
    )
}

fn store(module: &mut Module, inst: InstId) {
    let address = BufferAddress::of(module, module.operand(inst, 0));
    let mut path = [&address.descriptor[..], &address.path].concat();
    if obstacle_in(module, address.root, &path).is_some() {
        let value = module.operand(inst, 1);
        write(
            &mut Builder::replacing(module, inst),
            address.root,
            &mut path,
            value,
        );
        module.destroy(inst);
    }
}

fn insert(module: &mut Module, inst: InstId) {
    let mut operands = module.operands_vec(inst);
    if let [whole, part, ref mut path @ ..] = operands[..]
        && obstacle_in(module, whole, path).is_some()
    {
        let changed = changed_copy(&mut Builder::replacing(module, inst), whole, path, part);
        module.replace_inst(inst, changed);
    }
}

fn changed_copy(
    b: &mut Builder<'_>,
    whole: ValueId,
    path: &mut [ValueId],
    part: ValueId,
) -> ValueId {
    let copy = b.var(b.ty(whole), Some(whole));
    write(b, copy, path, part);
    b.load(copy)
}

fn write(b: &mut Builder<'_>, root: ValueId, path: &mut [ValueId], value: ValueId) {
    match obstacle_in(b.module, root, path) {
        None => {
            let place = b.access(root, path.iter().copied());
            b.store(place, value);
        }
        Some(Obstacle::MemberArray { position }) => {
            let (to_member, within) = path.split_at_mut(position);
            let member = b.access(root, to_member.iter().copied());
            let old = b.load(member);
            let new = changed_copy(b, old, within, value);
            b.store(member, new);
        }
        Some(Obstacle::Component { position, count }) => {
            let index = path[position];
            for candidate in 0..count {
                path[position] = b.module.splat_bits(b.ty(index), candidate.into());
                let is_chosen = b.eq(index, path[position]);
                b.when(is_chosen, |b| write(b, root, path, value));
            }
            path[position] = index;
        }
    }
}
