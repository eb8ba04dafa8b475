//! Replaces the writes at an index that is not constant which FXC refuses as "not natively
//! addressable" (X3500). A vector or matrix gets a test for each index. An array in a struct becomes
//! a variable of its own; where it cannot, it is copied out, written and copied back.
//!
//! ```text
//! store (access %v, %i), %x     =>    if (eq %i, 0u) { store (access %v, 0u), %x }
//!                                     if (eq %i, 1u) { store (access %v, 1u), %x }
//! ```

use orchil_core_ir::{AddressSpace, Builder, InstId, Module, Op, Opcode, Type, TypeId, ValueId};
use orchil_core_transform::{BufferAddress, Error, split_struct_variable};

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    while split_structs(module)? {}
    for inst in module.find_codes(&[Opcode::Store, Opcode::Insert]) {
        match module.op(inst) {
            Op::Store => store(module, inst),
            _ => insert(module, inst),
        }
        Error::check_growth(module)?;
    }
    Ok(())
}

/// Takes one level off each struct variable that is in the way, and says whether there was one.
fn split_structs(module: &mut Module) -> Result<bool, Error> {
    let hindering = |store| {
        let (root, path) = place_of(module, store);
        matches!(
            obstacle_in(module, root, &path)?,
            Obstacle::MemberArray { .. }
        )
        .then_some(root)
    };
    let stores = module.find_codes(&[Opcode::Store]).into_iter();
    let mut roots: Vec<_> = stores.filter_map(hindering).collect();
    roots.sort_unstable();
    roots.dedup();
    (roots.into_iter()).try_fold(false, |any, root| {
        Ok(split_struct_variable(module, root)? || any)
    })
}

/// The variable that a store writes to, and the indices into it.
fn place_of(module: &Module, store: InstId) -> (ValueId, Vec<ValueId>) {
    let address = BufferAddress::of(module, module.operand(store, 0));
    (
        address.root,
        [&address.descriptor[..], &address.path].concat(),
    )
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
    let is_shared = pointer
        .is_some_and(|it| matches!(it.space, AddressSpace::Workgroup | AddressSpace::Storage));
    first_obstacle(
        module,
        pointer.map_or(module.ty(root), |pointer| pointer.pointee),
        path,
        is_shared,
    )
}

fn store(module: &mut Module, inst: InstId) {
    let (root, mut path) = place_of(module, inst);
    if obstacle_in(module, root, &path).is_some() {
        let value = module.operand(inst, 1);
        write(
            &mut Builder::replacing(module, inst),
            root,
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
