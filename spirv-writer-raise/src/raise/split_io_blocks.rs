//! Gives each member of a struct input or output that is still a variable a variable of its own.
//!
//! SPIR-V decorates a struct's type, which other values may share. The driver has flattened all
//! other inputs and outputs in the same way, so stages still match.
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
    AddressSpace, Builder, InstId, Module, Op, Pointer, ReferencedModuleVars, Stage, Use, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{Direction, Flattened, Io};
use smallvec::SmallVec;

const LOCATION_BYTES: u64 = 16;

type Indices = SmallVec<[ValueId; 4]>;

/// Loads and stores of whole structs must have been split.
pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let blocks = ReferencedModuleVars::new(module, |var| as_block(module, var).is_some());
    for entry_point in module.entry_points().collect::<Vec<_>>() {
        for &var in blocks.of(entry_point) {
            // Another entry point may have had it split by now.
            if let Some(pointer) = as_block(module, var).filter(|_| module.is_used(var))
                && let Some(stage) = module[entry_point].stage()
            {
                split(module, var, pointer, stage)?;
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

fn split(module: &mut Module, var: ValueId, pointer: Pointer, stage: Stage) -> Result<(), Error> {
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
    let Accesses { ends, steps } = Accesses::of(module, var)?;
    let paths: Vec<&[u32]> = flattened.members().map(|(_, path)| path).collect();
    let member_of = |end: &End| find(module, &paths, end.indices.get(first_member..)?);
    let Some(members) = ends.iter().map(member_of).collect::<Option<Vec<_>>>() else {
        return keep_whole(module, var, &flattened, stage);
    };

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

/// A computed index into an array of structs needs the array. It can stay if one set of
/// decorations on the variable says all.
fn keep_whole(
    module: &mut Module,
    var: ValueId,
    flattened: &Flattened,
    stage: Stage,
) -> Result<(), Error> {
    let members = || flattened.members().map(|(io, _)| io);
    let Some(mut expected) = members().next().map(|io| io.attributes.clone()) else {
        return Err(unsplittable(module, var));
    };
    let whole = expected.clone();
    for io in members() {
        if stage != Stage::Fragment {
            expected.interpolation = io.attributes.interpolation;
            expected.sampling = io.attributes.sampling;
        }
        let Some(last) = io
            .parts(&module.types)
            .pop()
            .filter(|_| io.attributes == expected)
        else {
            return Err(unsplittable(module, var));
        };
        let is_double_width = module.types.size(last.ty) > LOCATION_BYTES;
        expected.location = Some(last.location + 1 + u32::from(is_double_width));
    }
    module.set_attributes(var, whole);
    Ok(())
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
