//! Splits a block of builtins, such as `gl_PerVertex`, into one variable for each member in use.
//!
//! Compilers declare every member whether or not the shader uses it. Exporting one that is never
//! written would clip at random, and importing one would need a feature that the shader does not.

use orchil_core_ir::{
    AddressSpace, Array, Builder, InstId, Module, Op, Pointer, Type, Use, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{Flattened, is_written};
use smallvec::SmallVec;

use super::outputs::make_private;

pub(super) fn split_all(module: &mut Module) -> Result<(), Error> {
    let is_block = |&variable: &ValueId| {
        let members = &module.attributes(variable).members;
        !members.is_empty() && members.iter().all(|member| member.builtin.is_some())
    };
    let blocks: SmallVec<[ValueId; 2]> = module.module_vars().filter(is_block).collect();
    blocks.into_iter().try_for_each(|one| split(module, one))
}

/// An access that selects a member of the block.
struct Selection {
    inst: InstId,
    member: Option<u32>,
    /// The indices before and behind the member's.
    indices: SmallVec<[ValueId; 4]>,
}

/// The uses of a block that is never used as a whole.
#[derive(Default)]
struct Selections {
    /// Oldest first.
    of_members: Vec<Selection>,
    /// The accesses and copies that stop short of a member, and loads that nothing uses.
    steps: Vec<InstId>,
}

impl Selections {
    /// `depth` is the number of indices before the member's.
    fn of(module: &Module, block: ValueId, depth: usize) -> Option<Self> {
        let mut found = Self::default();
        let mut pending = vec![(block, SmallVec::<[ValueId; 4]>::new())];
        while let Some((pointer, leading)) = pending.pop() {
            for Use { inst, .. } in module.uses(pointer) {
                match module.op(inst) {
                    Op::Access | Op::Let => {}
                    Op::Load if !module.is_used(module.result(inst)?) => {
                        found.steps.push(inst);
                        continue;
                    }
                    _ => return None,
                }
                let mut indices = leading.clone();
                indices.extend_from_slice(&module.operands(inst)[1..]);
                if indices.len() > depth {
                    let member = module.constant_u32(indices.remove(depth));
                    found.of_members.push(Selection {
                        inst,
                        member,
                        indices,
                    });
                } else {
                    found.steps.push(inst);
                    pending.push((module.result(inst)?, indices));
                }
            }
        }
        found.of_members.sort_unstable_by_key(|one| one.inst);
        Some(found)
    }
}

fn split(module: &mut Module, block: ValueId) -> Result<(), Error> {
    let (Some(pointer), Some(declaration)) = (module.pointer(block), module.def(block)) else {
        return Ok(());
    };
    let vertices = module.types.as_array(pointer.pointee);
    let structure = vertices.map_or(pointer.pointee, |array| array.element);
    let initial = module.operands(declaration).first().copied();
    let initial = initial.filter(|&value| !module.is_zero(value));
    let is_separable = initial.is_none_or(|value| vertices.is_none() && module.is_constant(value))
        && module.types.members(structure).len() == module.attributes(block).members.len();
    let selections = Selections::of(module, block, vertices.is_some().into());
    let Some(selections) = selections.filter(|_| is_separable) else {
        return Ok(());
    };

    let flattened = Flattened::new(&module.types, None, structure, module.attributes(block))?;
    let anchors: Vec<InstId> = module
        .uses_vec(block)
        .iter()
        .map(|user| user.inst)
        .collect();
    let (mut variables, mut rerouted) = (Vec::new(), Vec::new());
    for (index, (io, _)) in (0..).zip(flattened.members()) {
        let own = || (selections.of_members.iter()).filter(|one| one.member == Some(index));
        let initial = initial.and_then(|whole| module.constant_part(whole, index));
        let initial = initial.filter(|&value| !module.is_zero(value));
        if own().next().is_none() && initial.is_none() {
            continue;
        }
        let pointee = vertices.map_or(io.ty, |array| {
            let element = io.ty;
            module.types.intern(Type::Array(Array { element, ..array }))
        });
        let ty = (module.types).intern(Type::Pointer(Pointer { pointee, ..pointer }));
        let variable = Builder::before(module, declaration).typed(Op::Var, ty, initial.as_slice());
        let name = module.types.members(structure)[index as usize].name.clone();
        module.set_name(variable, name.unwrap_or_else(|| io.name.clone()));
        module.set_attributes(variable, io.attributes.clone());
        if initial.is_some() {
            // Whatever reached the block outputs this member.
            for &inst in &anchors {
                Builder::before(module, inst).load(variable);
            }
        }
        rerouted.extend(own().map(|selection| (selection, variable)));
        variables.push(variable);
    }
    for (selection, variable) in rerouted {
        reroute(module, selection, variable);
    }
    for variable in variables {
        let is_initialized = module
            .def(variable)
            .is_some_and(|one| !module.operands(one).is_empty());
        if pointer.space == AddressSpace::Output && !is_initialized && !is_written(module, variable)
        {
            make_private(module, variable);
        }
    }
    module.clear_attributes(block);
    for inst in selections.steps.into_iter().chain([declaration]) {
        module.destroy(inst);
    }
    Ok(())
}

fn reroute(module: &mut Module, selection: &Selection, variable: ValueId) {
    if selection.indices.is_empty() {
        module.replace_inst(selection.inst, variable);
    } else {
        let mut operands = selection.indices.clone();
        operands.insert(0, variable);
        module.set_operands(selection.inst, &operands);
    }
}
