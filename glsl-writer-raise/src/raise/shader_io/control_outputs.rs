//! Lays out the outputs of a tessellation control shader as the evaluation shader's inputs are laid
//! out. The invocations of a patch share them, so each load and store goes to its new place.
//!
//! ```text
//! %out:ptr<out, array<Vertex, 3>> = var       %Vertex_uv:ptr<out, array<vec2<f32>, 3>> = var
//! store (access %out, %id, 1u), %uv      =>   store (access %Vertex_uv, %id), %uv
//! ```

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Builder, InstId, Module, Op, Position, Stage, TypeId, Types,
    ValueId,
};
use orchil_core_transform::shader_io::{Direction, Flattened, Io, LocationLayout};
use orchil_core_transform::{Derived, Error, constant_resource_indices, split_buffer_accesses};
use smallvec::SmallVec;

use super::builtins;
use super::located::Side;
use crate::Options;
use crate::dialect::builtins::is_per_vertex;
use crate::raise::only_entry_point;

const STAGE: Stage = Stage::TessControl;

/// A member of an output variable.
struct Leaf {
    variable: ValueId,
    /// The indices that select it within one vertex.
    path: SmallVec<[u32; 4]>,
}

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    let old: Vec<ValueId> = module.module_vars_in(AddressSpace::Output).collect();
    let (mut leaves, mut ios) = (Vec::new(), Vec::new());
    for &variable in old.iter().filter(|&&variable| module.is_used(variable)) {
        let (name, ty) = (module.name(variable), module.content_ty(variable));
        let attributes = module.attributes(variable);
        let whole = Flattened::in_stage(
            &module.types,
            STAGE,
            Direction::Output,
            name,
            ty,
            attributes,
        )?;
        for (io, path) in whole.into_members() {
            leaves.push(Leaf { variable, path });
            ios.push(io);
        }
    }
    store_initial_values(module, &old)?;
    split_buffer_accesses(module, |_, pointer| {
        pointer.space == AddressSpace::Output && pointer.pointee.lanes().is_none()
    })?;

    // An element may get a variable of its own, and Mesa loses a store at a computed index.
    let mut of_patch = old.clone();
    of_patch.retain(|&var| !is_per_vertex(module, STAGE, var));
    constant_resource_indices(module, &of_patch)?;

    let side = Side {
        stage: STAGE,
        space: AddressSpace::Output,
        options,
    };
    let layout = side.layout(&module.types, &ios);
    let b = &mut Builder::new(module, Position::End(module.root()));
    let slots = layout.as_ref().map_or(&[][..], LocationLayout::slots);
    let slots: Vec<_> = slots
        .iter()
        .map(|slot| (slot, side.declare(b, slot)))
        .collect();
    let declare = |io: &Io| match io.attributes.builtin {
        Some(_) => Some(builtins::declare(b, STAGE, side.space, io)),
        None => layout.is_none().then(|| side.declare(b, io)),
    };
    let own: Vec<Option<ValueId>> = ios.iter().map(declare).collect();

    for variable in old {
        let mut derived = Derived::of(module, variable);
        derived.uses.sort_unstable_by_key(|user| user.inst);
        for inst in derived.uses.iter().map(|user| user.inst) {
            let indices = indices_to(module, module.operand(inst, 0));
            let selects = |(leaf, io): (&Leaf, &Io)| {
                let within = indices.iter().skip(io.vertices.is_some().into());
                let constants = within.map(|&index| module.constant_u32(index));
                leaf.variable == variable
                    && constants
                        .take(leaf.path.len())
                        .eq(leaf.path.iter().copied().map(Some))
            };
            let found = leaves.iter().zip(&ios).position(selects);
            let found = found.filter(|_| matches!(module.op(inst), Op::Load | Op::Store));
            let moved = found.and_then(|index| {
                let (vertex, within) = indices.split_at(ios[index].vertices.is_some().into());
                let rest = &within[leaves[index].path.len()..];
                match own[index] {
                    Some(var) => {
                        redirect(module, inst, var, &[vertex, rest].concat());
                        Some(())
                    }
                    None => to_slot(module, inst, &ios[index], &slots, vertex, rest),
                }
            });
            moved.ok_or_else(|| {
                let feature = "a computed index into this output of a tessellation control shader";
                let advice = "index only vertices, or link by location and use no array of structs";
                Error::unsupported(feature, advice).at(module, inst)
            })?;
            Error::check_growth(module)?;
        }
        for &value in derived.values.iter().rev() {
            module
                .def(value)
                .into_iter()
                .for_each(|inst| module.destroy(inst));
        }
    }
    Ok(())
}

/// GLSL's outputs have no initializers.
fn store_initial_values(module: &mut Module, outputs: &[ValueId]) -> Result<(), Error> {
    let body = module[only_entry_point(module)?.0].body();
    for &var in outputs {
        let initial = module
            .def(var)
            .and_then(|it| module.operands(it).first().copied());
        // What is never written is undefined, for which zero will do.
        if let Some(initial) = initial.filter(|&it| !module.is_zero(it) && module.is_used(var)) {
            Builder::new(module, Position::Start(body)).store(var, initial);
        }
    }
    Ok(())
}

/// The indices from a pointer's variable to the pointer.
pub(super) fn indices_to(module: &Module, mut pointer: ValueId) -> SmallVec<[ValueId; 4]> {
    let mut indices = SmallVec::new();
    while let Some(step) = module.def(pointer).filter(|&it| module.op(it) != Op::Var) {
        indices.insert_from_slice(0, &module.operands(step)[1..]);
        pointer = module.operand(step, 0);
    }
    indices
}

/// Has a load or a store reach a part of another variable.
pub(super) fn redirect(module: &mut Module, inst: InstId, var: ValueId, indices: &[ValueId]) {
    let pointer = match indices {
        [] => var,
        _ => Builder::before(module, inst).access(var, indices.iter().copied()),
    };
    module.set_operand(inst, 0, pointer);
}

/// Replaces a load or a store by one for each component, in the vector of its location.
fn to_slot(
    module: &mut Module,
    inst: InstId,
    io: &Io,
    slots: &[(&Io, ValueId)],
    vertex: &[ValueId],
    indices: &[ValueId],
) -> Option<()> {
    let path: Option<SmallVec<[u32; 4]>> =
        indices.iter().map(|&it| module.constant_u32(it)).collect();
    let (location, first) = place_of(&module.types, io, &path?)?;
    let is_patch = |io: &Io| io.attributes.flags.contains(AttributeFlags::PATCH);
    let holds =
        |slot: &Io| slot.attributes.location == Some(location) && is_patch(slot) == is_patch(io);
    let &(slot, var) = slots.iter().find(|(slot, _)| holds(slot))?;
    let ty = module.content_ty(module.operand(inst, 0));
    let (own, held) = (
        TypeId::of(ty.lanes()?.scalar),
        TypeId::of(slot.ty.lanes()?.scalar),
    );
    let stored = module.operands(inst).get(1).copied();
    let b = &mut Builder::before(module, inst);
    let mut loaded = SmallVec::<[ValueId; 4]>::new();
    for lane in 0..ty.width() {
        let lane_index = (slot.ty.width() > 1).then(|| b.value(first + u32::from(lane)));
        let place = b.access(var, vertex.iter().copied().chain(lane_index));
        if let Some(stored) = stored {
            let component = b.swizzle(stored, &[lane]);
            let component = b.convert(held, component);
            b.store(place, component);
        } else {
            let component = b.load(place);
            loaded.push(b.convert(own, component));
        }
    }
    match stored {
        Some(_) => module.destroy(inst),
        None => {
            let value = b.construct(ty, &loaded);
            module.replace_inst(inst, value);
        }
    }
    Some(())
}

/// The location of the vector or component that `path` selects, and its first lane there.
fn place_of(types: &Types, io: &Io, path: &[u32]) -> Option<(u32, u32)> {
    let part = io
        .parts(types)
        .into_iter()
        .find(|part| path.starts_with(&part.path))?;
    let first = io.attributes.component.unwrap_or(0) / part.ty.lanes()?.scalar.bits().div_ceil(32);
    Some((
        part.location,
        first + path.get(part.path.len()).unwrap_or(&0),
    ))
}
