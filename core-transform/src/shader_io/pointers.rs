//! Follows and retypes the pointers that derive from an input or output variable.

use orchil_core_ir::{AddressSpace, InstId, Module, Op, Use, ValueId};
use smallvec::{SmallVec, smallvec};

use crate::Error;

/// Moves a variable to another address space, with every pointer that derives from it through
/// accesses, copies and calls. It loses its attributes.
pub fn move_to_space(module: &mut Module, variable: ValueId, space: AddressSpace) {
    module.clear_attributes(variable);
    let mut pending: SmallVec<[ValueId; 16]> = smallvec![variable];
    while let Some(value) = pending.pop() {
        let Some(pointer) = module.pointer(value).filter(|old| old.space != space) else {
            continue;
        };
        let ty = module.types.pointer(space, pointer.pointee);
        module.set_ty(value, ty);
        for next in module.uses(value).filter_map(|user| derived(module, user)) {
            pending.push(next);
        }
    }
}

/// The result or parameter that a use hands a pointer on to.
fn derived(module: &Module, user: Use) -> Option<ValueId> {
    match module.op(user.inst) {
        Op::Call(callee) => module.params(callee).get(user.index).copied(),
        Op::Access | Op::Let | Op::Select => module.result(user.inst),
        _ => None,
    }
}

/// Whether anything but a load goes through a variable.
pub fn is_written(module: &Module, variable: ValueId) -> bool {
    module
        .final_uses(variable)
        .any(|user| module.op(user.inst) != Op::Load)
}

/// Turns a pointer that is only read into the value behind it: loads and copies are folded away,
/// and accesses give values. The caller must then replace the pointer itself.
pub fn read_as_value(module: &mut Module, pointer: ValueId) -> Result<(), Error> {
    let root = pointer;
    let mut pending: SmallVec<[ValueId; 16]> = smallvec![pointer];
    while let Some(value) = pending.pop() {
        let Some(pointer) = module.pointer(value) else {
            continue;
        };
        module.set_ty(value, module.types.plain(pointer.pointee));
        let mut users = module.uses_vec(value);
        while let Some(user) = users.pop() {
            let is_alone = module.operands(user.inst).len() == 1;
            match module.op(user.inst) {
                Op::Load => fold(module, user.inst, value),
                Op::Let | Op::Access if is_alone => {
                    let copy = module.result(user.inst);
                    users.extend(copy.iter().flat_map(|&copy| module.uses(copy)));
                    fold(module, user.inst, value);
                }
                Op::Access | Op::Call(_) | Op::Select => pending.extend(derived(module, user)),
                op => return Err(misuse(module, root, op)),
            }
        }
    }
    Ok(())
}

fn fold(module: &mut Module, inst: InstId, value: ValueId) {
    if let Some(result) = module.result(inst) {
        module.replace_all_uses(result, value);
    }
    module.destroy(inst);
}

/// Refuses an op that takes a pointer into an input or output.
pub(super) fn misuse(module: &Module, variable: ValueId, op: Op) -> Error {
    let name = module.name(variable).map_or("", |name| name.as_str());
    Error::unsupported(
        format!("`{}` on a pointer into the variable `{name}`", op.name()),
        "inline the functions that take such pointers, as `spirv-opt -O` does",
    )
    .at(module, variable)
}

/// An instruction that does something through a pointer into a variable.
pub(super) struct Reach {
    pub(super) inst: InstId,
    /// The indices from the variable to that pointer.
    pub(super) indices: SmallVec<[ValueId; 4]>,
}

/// All that is done through a variable, and the accesses and copies on the way there.
pub(super) struct Reaches {
    /// Oldest first.
    pub(super) ends: Vec<Reach>,
    steps: Vec<InstId>,
}

impl Reaches {
    pub(super) fn of(module: &Module, variable: ValueId) -> Self {
        let (mut ends, mut steps) = (Vec::new(), Vec::new());
        let mut pending = vec![(variable, SmallVec::<[ValueId; 4]>::new())];
        while let Some((pointer, indices)) = pending.pop() {
            for Use { inst, .. } in module.uses(pointer) {
                let mut indices = indices.clone();
                match (module.op(inst), module.result(inst)) {
                    (Op::Access | Op::Let, Some(result)) => {
                        indices.extend_from_slice(&module.operands(inst)[1..]);
                        steps.push(inst);
                        pending.push((result, indices));
                    }
                    _ => ends.push(Reach { inst, indices }),
                }
            }
        }
        ends.sort_unstable_by_key(|reach| reach.inst);
        Self { ends, steps }
    }

    /// Destroys the variable and the access chains into it. Their loads and stores must be gone.
    pub(super) fn destroy(self, module: &mut Module, variable: ValueId) {
        module.clear_attributes(variable);
        for inst in self.steps.into_iter().chain(module.def(variable)) {
            module.destroy(inst);
        }
    }
}
