//! Keeps each struct input or output whole where SPIR-V can say all about it, and otherwise gives
//! each member a variable of its own.
//!
//! The members' attributes decorate the struct's type, so the printer gives a whole one a type of
//! its own. No other value may have that type, so each access then goes straight past the struct.
//! A struct with builtins is always split:
//!
//! ```text
//! %v:ptr<out, array<V, 3>> = var [@members([@position], [@location(0)])]
//! %1:ptr<out, f32> = access %v, %i, 1u
//! ```
//!
//! becomes
//!
//! ```text
//! %V_at:ptr<out, array<vec4<f32>, 3>> = var [@position]
//! %V_size:ptr<out, array<f32, 3>> = var [@location(0)]
//! %1:ptr<out, f32> = access %V_size, %i
//! ```

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, Builder, InstId, Module, Op, Pointer,
    ReferencedModuleVars, Stage, Use, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{Direction, Flattened, Io};
use smallvec::SmallVec;

use super::block_attributes::Block;

type Indices = SmallVec<[ValueId; 4]>;

/// Loads and stores of whole structs must have been split. Unless it `keeps_blocks`, it keeps
/// only those that cannot be split.
pub(super) fn run(module: &mut Module, keeps_blocks: bool) -> Result<(), Error> {
    let blocks = ReferencedModuleVars::new(module, |var| as_block(module, var).is_some());
    for entry_point in module.entry_points().collect::<Vec<_>>() {
        for &var in blocks.of(entry_point) {
            // Another entry point may have had it split by now.
            if let Some(pointer) = as_block(module, var).filter(|_| module.is_used(var))
                && let Some(stage) = module[entry_point].stage()
            {
                split(module, var, pointer, stage, keeps_blocks)?;
            }
        }
    }
    Ok(())
}

fn as_block(module: &Module, var: ValueId) -> Option<Pointer> {
    module.pointer(var).filter(|pointer| {
        let element = module.types.innermost(pointer.pointee);
        matches!(pointer.space, AddressSpace::Input | AddressSpace::Output)
            && module.types.as_struct(element).is_some()
    })
}

/// An access that gives a pointer to something without structs.
struct End {
    inst: InstId,
    /// All indices from the variable on.
    indices: Indices,
}

struct Accesses {
    ends: Vec<End>,
    /// The variable, and the accesses and copies that stop short of a member.
    steps: Vec<InstId>,
}

impl Accesses {
    fn of(module: &Module, var: ValueId) -> Result<Self, Error> {
        let (mut ends, mut steps) = (Vec::new(), Vec::from_iter(module.def(var)));
        let mut pending = vec![(var, Indices::new())];
        while let Some((base, prefix)) = pending.pop() {
            for Use { inst, .. } in module.uses(base) {
                let (Op::Access | Op::Let, Some(result)) = (module.op(inst), module.result(inst))
                else {
                    return Err(unsplittable(module, var));
                };
                let mut indices = prefix.clone();
                indices.extend_from_slice(&module.operands(inst)[1..]);
                if as_block(module, result).is_some() {
                    steps.push(inst);
                    pending.push((result, indices));
                } else {
                    ends.push(End { inst, indices });
                }
            }
        }
        Ok(Self { ends, steps })
    }
}

fn split(
    module: &mut Module,
    var: ValueId,
    pointer: Pointer,
    stage: Stage,
    keeps_blocks: bool,
) -> Result<(), Error> {
    let direction = match pointer.space {
        AddressSpace::Input => Direction::Input,
        _ => Direction::Output,
    };
    let (name, attributes) = (module.name(var), module.attributes(var));
    let flattened = Flattened::in_stage(
        &module.types,
        stage,
        direction,
        name,
        pointer.pointee,
        attributes,
    )?;
    let first_member = usize::from(flattened.vertices().is_some());
    let accesses = Accesses::of(module, var)?;
    let per_vertex = module
        .types
        .as_array(pointer.pointee)
        .filter(|_| first_member == 1);
    let block = Block {
        types: &module.types,
        stage,
        direction,
        ty: per_vertex.map_or(pointer.pointee, |array| array.element),
        attributes,
        flattened: &flattened,
    };
    let legal = block.legal_attributes();
    let paths: Vec<&[u32]> = flattened.members().map(|(_, path)| path).collect();
    let member_of = |end: &End| find(module, &paths, end.indices.get(first_member..)?);
    let members: Option<Vec<_>> = accesses.ends.iter().map(member_of).collect();
    // An initial value is of the plain type.
    let is_initialized = module
        .def(var)
        .is_some_and(|it| !module.operands(it).is_empty());
    let members = match (members, legal) {
        (Some(members), legal) if legal.is_none() || is_initialized || !keeps_blocks => members,
        (_, Some(mut legal)) if !is_initialized || legal.members.is_empty() => {
            if is_initialized {
                legal.flags -= AttributeFlags::BLOCK;
            }
            keep_whole(module, var, legal, accesses);
            return Ok(());
        }
        _ => return Err(unsplittable(module, var)),
    };
    let Accesses { ends, steps } = accesses;

    let parts: Vec<ValueId> = flattened
        .members()
        .map(|(io, path)| declare(module, var, pointer.space, io, path))
        .collect();
    for (End { inst, indices }, member) in ends.into_iter().zip(members) {
        let (vertex, within) = indices.split_at(first_member);
        let operands = [&[parts[member]], vertex, &within[paths[member].len()..]].concat();
        module.set_op(inst, Op::Access);
        module.set_operands(inst, &operands);
    }
    module.take_attributes(var);
    steps.into_iter().for_each(|step| module.destroy(step));
    Ok(())
}

fn keep_whole(module: &mut Module, var: ValueId, attributes: Attributes, accesses: Accesses) {
    module.set_attributes(var, attributes);
    for End { inst, mut indices } in accesses.ends {
        indices.insert(0, var);
        module.set_op(inst, Op::Access);
        module.set_operands(inst, &indices);
    }
    for step in accesses.steps {
        if module.result(step) != Some(var) {
            module.destroy(step);
        }
    }
}

fn declare(
    module: &mut Module,
    whole: ValueId,
    space: AddressSpace,
    io: &Io,
    path: &[u32],
) -> ValueId {
    let ty = match io.vertices {
        Some(count) => module.types.array(io.ty, count),
        None => io.ty,
    };
    let root = module.root();
    let b = &mut Builder::at_end(module, root);
    let var = b.module_var(io.name.clone(), space, ty, io.attributes.clone());

    if let (Some(old), Some(new)) = (module.def(whole), module.def(var))
        && let &[initial] = module.operands(old)
    {
        let mut member_of = |value, vertex: Option<u32>| {
            let mut indices = vertex.iter().chain(path);
            indices.try_fold(value, |value, &index| module.constant_part(value, index))
        };
        let initial = match io.vertices {
            Some(count) => (0..count)
                .map(|vertex| member_of(initial, Some(vertex)))
                .collect::<Option<Vec<_>>>()
                .and_then(|vertices| module.composite_constant(ty, &vertices)),
            None => member_of(initial, None),
        };
        module.set_operands(new, initial.as_slice());
    }
    var
}

/// The position of the member that these indices lead into. The paths are in ascending order.
fn find(module: &Module, paths: &[&[u32]], indices: &[ValueId]) -> Option<usize> {
    let known = indices
        .iter()
        .map_while(|&index| module.constant_u32(index));
    let known: SmallVec<[u32; 4]> = known.collect();
    let member = paths
        .partition_point(|&path| path <= &known[..])
        .checked_sub(1)?;
    known.starts_with(paths[member]).then_some(member)
}

fn unsplittable(module: &Module, var: ValueId) -> Error {
    let name = module.name(var).map_or("", |name| name.as_str());
    Error::unsupported(
        format!("a computed index into an array of structs within the input or output `{name}`"),
        "use constant indices, or give all its members one interpolation and adjacent locations",
    )
    .at(module, var)
}
