//! Building composites, taking them apart, and copying them.

use orchil_core_ir::{Extent, InstFlags, Op as Ir, Type, TypeId, ValueId};

use super::words::Instruction;
use super::{Parser, Values, addresses, cooperative, qualifiers, refusals};
use crate::error::{Error, Result};

/// The longest array that a logical copy rebuilds element by element, rather than in a loop.
const LONGEST_UNROLLED_COPY: u32 = 16;

pub(super) fn construct(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    if p.b.module.types.as_cooperative(ty).is_some() {
        return cooperative::splat(p, ty, instruction);
    }
    if !p.b.module.types.is_data(ty) {
        return Err(refusals::unresolved_root());
    }
    p.with_operands(instruction, |p, parts| Ok(p.b.construct(ty, parts)))
}

pub(super) fn replicate(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    if p.b.module.types.as_cooperative(ty).is_some() {
        return cooperative::splat(p, ty, instruction);
    }
    let part = p.operand(instruction)?;
    let count = p.b.module.types.element_count(ty);
    let count = count
        .ok_or_else(|| Error::unsupported("replicating into an array of specialized length"))?;
    p.budget.spend(count as usize)?;
    Ok(p.b.construct(ty, &vec![part; count as usize]))
}

/// One part of a composite that is a constant, or was built from exactly its parts.
fn known_part(p: &mut Parser<'_>, composite: ValueId, index: u32) -> Option<ValueId> {
    let module = &mut *p.b.module;
    let Some(inst) = module.def(composite) else {
        return module.constant_part(composite, index);
    };
    if module.op(inst) != Ir::Construct {
        return None;
    }
    let parts = module.operands(inst);
    let count = module.types.element_count(module.ty(composite))?;
    parts
        .get(index as usize)
        .copied()
        .filter(|_| parts.len() == count as usize)
}

/// One part of a composite that is in scope.
pub(super) fn part(p: &mut Parser<'_>, composite: ValueId, index: u32) -> Result<ValueId> {
    if let Some(part) = known_part(p, composite, index) {
        return Ok(part);
    }
    let index = p.b.value(index);
    p.infer(Ir::Access, &[composite, index])
}

#[inline]
pub(super) fn extract(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let composite = instruction.id()?;
    let base = p.defined_value(composite)?;
    if let (Some(index), None) = (instruction.peek(0), instruction.peek(1))
        && p.short_paths
        && p.b
            .module
            .def_op(base)
            .is_some_and(|op| op != Ir::Construct)
        && p.b.module.types.is_data(ty)
    {
        // Nearly always one component of a computed vector.
        let operands = [p.value(composite)?, p.b.value(index)];
        return Ok(p.b.append(Ir::Access, ty, operands));
    }
    extract_path(p, ty, base, instruction)
}

#[inline(never)]
fn extract_path(
    p: &mut Parser<'_>,
    ty: TypeId,
    mut base: ValueId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    while let Some(index) = instruction.peek(0)
        && let Some(part) = known_part(p, base, index)
    {
        base = part;
        instruction.word()?;
    }
    let mut operands = Values::new();
    operands.push(p.in_scope(base)?);
    if instruction.operands.is_empty() {
        return Ok(operands[0]);
    }
    append_indices(p, instruction, &mut operands);
    match p.b.module.types.is_data(ty) {
        true => Ok(p.b.typed(Ir::Access, ty, &operands)),
        false => p.infer(Ir::Access, &operands),
    }
}

pub(super) fn insert(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let (part, composite) = (p.operand(instruction)?, p.operand(instruction)?);
    if instruction.operands.is_empty() {
        return Ok(part);
    }
    let mut operands = Values::from_slice(&[composite, part]);
    append_indices(p, instruction, &mut operands);
    Ok(p.b.typed(Ir::Insert, ty, &operands))
}

#[inline]
fn append_indices(p: &mut Parser<'_>, instruction: &mut Instruction<'_>, operands: &mut Values) {
    while let Some(index) = instruction.optional_word() {
        operands.push(p.b.value(index));
    }
}

/// A swizzle for each run of components that come from the same vector.
pub(super) fn shuffle(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let [first, second] = instruction.take_ids()?;
    let vector = p.defined_value(first)?;
    let (width, count) = (u32::from(p.ty(vector).width()), instruction.operands.len());
    let indices: [u32; 4] = std::array::from_fn(|lane| instruction.peek(lane).unwrap_or(0));
    let second = p.defined_value(second)?;

    // Most take all their components from a first vector that is computed.
    if p.short_paths
        && count > 1
        && indices.into_iter().fold(0, u32::max) < width
        && ty.lanes().is_some_and(|lanes| {
            usize::from(lanes.width) == count
                && p.ty(vector) == TypeId::vector(lanes.scalar, width as u8)
        })
        && !p.b.module.is_constant(vector)
    {
        let vector = p.value(first)?;
        return Ok(p
            .b
            .swizzle(vector, &indices.map(|index| index as u8)[..count]));
    }
    mix(p, ty, [vector, second], instruction)
}

#[inline(never)]
fn mix(
    p: &mut Parser<'_>,
    ty: TypeId,
    [first, second]: [ValueId; 2],
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    const UNDEFINED: u32 = u32::MAX;

    let widths = [first, second].map(|vector| u32::from(p.ty(vector).width()));
    if instruction.operands.len() != usize::from(ty.width()) {
        return Err(Error::invalid(
            "the result must have a component for each index",
        ));
    }

    let (mut vectors, mut components) = ([first; 4], [0; 4]);
    let mut pick = (first, 0);
    for lane in 0..usize::from(ty.width()) {
        pick = match instruction.word()? {
            UNDEFINED => pick,
            index if index < widths[0] => (first, index as u8),
            index if index < widths[0] + widths[1] => (second, (index - widths[0]) as u8),
            index => return Err(Error::invalid(format!("there is no component {index}"))),
        };
        (vectors[lane], components[lane]) = pick;
    }

    let mut parts = Values::new();
    let mut remaining = &components[..];
    for run in vectors[..ty.width().into()].chunk_by(PartialEq::eq) {
        let (components, later) = remaining.split_at(run.len());
        remaining = later;
        let vector = p.in_scope(run[0])?;
        if run.len() == 1 || p.b.module.is_constant(vector) {
            for &component in components {
                parts.push(part(p, vector, component.into())?);
            }
        } else {
            parts.push(p.b.swizzle(vector, components));
        }
    }
    Ok(p.b.construct(ty, &parts))
}

pub(super) fn select(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let mut operands = p.operands(instruction)?;
    for operand in &mut operands {
        *operand = p.as_data(*operand)?;
    }
    Ok(p.b.typed(Ir::Select, ty, &operands))
}

/// A copy is the value itself, unless it brings a name or a qualifier that would be lost.
pub(super) fn copy_object(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    if let Some(base) = addresses::base_of(p, instruction) {
        return addresses::access_chain(p, base, instruction);
    }
    let (ty, id) = (instruction.id()?, instruction.id()?);
    let (slot, mut value) = (p.ids.get(id), p.operand(instruction)?);
    let module = &*p.b.module;
    let is_non_uniform = slot.flags.contains(InstFlags::NON_UNIFORM);
    let renames =
        slot.name.is_some() && (module.is_constant(value) || module.name(value).is_some());
    p.b.flags = slot.flags;
    if !p.is_data(value) {
        qualifiers::pass_on_non_uniform(p, value);
    } else if is_non_uniform || renames {
        value = p.b.copy(value);
    }
    p.define_result(ty, id, value)
}

pub(super) fn copy_logical(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let value = p.operand(instruction)?;
    rebuild(p, value, ty)
}

/// The same data as a type of the same shape. Values have no layout, so only names can differ.
fn rebuild(p: &mut Parser<'_>, value: ValueId, ty: TypeId) -> Result<ValueId> {
    let (types, from) = (&p.b.module.types, p.ty(value));
    let count = match (types[from], types[ty]) {
        _ if from == ty => return Ok(value),
        (Type::Array(source), Type::Array(array)) if source.length == array.length => {
            match array.length {
                Extent::Fixed(count @ ..=LONGEST_UNROLLED_COPY) => count,
                length => return rebuild_in_loop(p, value, ty, array.element, length),
            }
        }
        (Type::Struct(_), Type::Struct(_))
            if types.members(from).len() == types.members(ty).len() =>
        {
            types.members(ty).len() as u32
        }
        _ => return Err(Error::invalid("the two types do not match logically")),
    };
    p.budget.spend(count as usize)?;
    let mut parts = Values::new();
    for index in 0..count {
        let wanted = p.b.module.types.element(ty, index).unwrap_or(TypeId::VOID);
        let part = part(p, value, index)?;
        parts.push(rebuild(p, part, wanted)?);
    }
    Ok(p.b.construct(ty, &parts))
}

fn rebuild_in_loop(
    p: &mut Parser<'_>,
    array: ValueId,
    ty: TypeId,
    element: TypeId,
    length: Extent,
) -> Result<ValueId> {
    p.budget.spend(LONGEST_UNROLLED_COPY as usize)?;
    let count = p.extent_value(length)?;
    let (source, copy) = (p.b.var(p.ty(array), Some(array)), p.b.var(ty, None));
    let mut step = None;
    p.b.count_up(count, |b, index| {
        let (from, to) = (b.access(source, [index]), b.access(copy, [index]));
        let original = b.load(from);
        step = Some((original, b.store(to, original)));
    });
    if let Some((original, store)) = step {
        let outside = std::mem::replace(&mut p.b.position, orchil_core_ir::Position::Before(store));
        let rebuilt = rebuild(p, original, element)?;
        p.b.module.set_operand(store, 1, rebuilt);
        p.b.position = outside;
    }
    Ok(p.b.load(copy))
}
