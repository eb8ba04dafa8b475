//! Turns the decorations of a variable, and of the members of its type, into attributes.

use orchil_core_ir::{AttributeFlags, Attributes, Binding, Interpolation, Sampling};
use spirv::Decoration;

use super::annotations::{Decorated, MemberFact};
use super::types::StructIndex;
use super::words::Id;
use super::{Parser, builtins};
use crate::error::{Error, Result};

/// The attributes of an input or an output. Only for one that `is_captured` do the decorations of
/// transform feedback mean anything.
pub(super) fn of_interface(
    p: &mut Parser<'_>,
    variable: Id,
    structure: Option<StructIndex>,
    is_captured: bool,
) -> Result<Attributes> {
    let mut attributes = Attributes::default();
    for decorated in p.decorations(variable) {
        apply_to_interface(p, &mut attributes, decorated, is_captured)?;
    }
    if let Some(structure) = structure {
        let is_block = p.is_decorated(p.structs[structure].id, Decoration::Block);
        attributes.flags.set(AttributeFlags::BLOCK, is_block);
        attributes.members = of_members(p, structure, is_captured)?;
    }
    Ok(attributes)
}

fn of_members(
    p: &mut Parser<'_>,
    structure: StructIndex,
    is_captured: bool,
) -> Result<Vec<Attributes>> {
    let (id, count) = (p.structs[structure].id, p.structs[structure].members.len());
    p.budget.spend(count + p.member_annotations(id).count())?;
    let mut members = vec![Attributes::default(); count];
    for (index, decorated) in p.member_decorations(id) {
        if let Some(member) = members.get_mut(index) {
            apply_to_interface(p, member, decorated, is_captured)?;
        }
    }
    for (index, member) in members.iter_mut().enumerate() {
        if let Some(inner) = p.structs[structure].members[index] {
            member.members = of_members(p, inner, is_captured)?;
            if has_xfb_offsets(member) {
                return Err(Error::unsupported_with(
                    "transform feedback offsets within a nested struct",
                    "give the offset to the outermost member",
                ));
            }
        }
    }
    if members.iter().all(Attributes::is_empty) {
        return Ok(Vec::new());
    }
    Ok(members)
}

/// Whether some member says where it is captured.
pub(super) fn has_xfb_offsets(attributes: &Attributes) -> bool {
    attributes.members.iter().any(|it| it.xfb_offset.is_some())
}

fn apply_to_interface(
    p: &Parser<'_>,
    attributes: &mut Attributes,
    decorated: Decorated,
    is_captured: bool,
) -> Result<()> {
    let Decorated { decoration, value } = decorated;
    match decoration {
        Decoration::BuiltIn => attributes.builtin = Some(builtins::translate(value)?),
        Decoration::Location => attributes.location = Some(value),
        Decoration::Component => attributes.component = Some(value),
        Decoration::Index => attributes.blend_source = Some(value),
        Decoration::UserSemantic => attributes.semantic = p.decoration_text(value)?,
        Decoration::Stream => attributes.stream = Some(value),
        Decoration::XfbBuffer if is_captured => attributes.xfb_buffer = Some(value),
        Decoration::XfbStride if is_captured => attributes.xfb_stride = Some(value),
        Decoration::Offset if is_captured => attributes.xfb_offset = Some(value),
        Decoration::Flat => attributes.interpolation = Some(Interpolation::Flat),
        Decoration::PerVertexKHR => attributes.interpolation = Some(Interpolation::PerVertex),
        // It means nothing beside either of those, in whichever order they come.
        Decoration::NoPerspective => {
            attributes
                .interpolation
                .get_or_insert(Interpolation::NoPerspective);
        }
        Decoration::Sample => attributes.sampling = Some(Sampling::Sample),
        Decoration::Centroid => {
            attributes.sampling.get_or_insert(Sampling::Centroid);
        }
        Decoration::Invariant => attributes.flags |= AttributeFlags::INVARIANT,
        Decoration::Patch => attributes.flags |= AttributeFlags::PATCH,
        Decoration::PerPrimitiveEXT => attributes.flags |= AttributeFlags::PER_PRIMITIVE,
        Decoration::RelaxedPrecision => attributes.flags |= AttributeFlags::RELAXED,
        _ => {}
    }
    Ok(())
}

/// The attributes of a buffer or a handle. What one member needs, the whole variable gets.
pub(super) fn of_resource(
    p: &mut Parser<'_>,
    variable: Id,
    structure: Option<StructIndex>,
) -> Result<Attributes> {
    let mut attributes = Attributes::default();
    let mut set = 0;
    for Decorated { decoration, value } in p.decorations(variable) {
        match decoration {
            Decoration::Binding => attributes.binding = Some(Binding::new(0, value)),
            Decoration::DescriptorSet => set = value,
            Decoration::InputAttachmentIndex => attributes.input_attachment = Some(value),
            Decoration::UserTypeGOOGLE => {
                (attributes.flags).set(AttributeFlags::STRUCTURED, value != 0)
            }
            Decoration::Restrict => attributes.flags |= AttributeFlags::RESTRICT,
            Decoration::RelaxedPrecision => attributes.flags |= AttributeFlags::RELAXED,
            _ => attributes.flags |= memory_flags(decoration),
        }
    }
    if let Some(binding) = &mut attributes.binding {
        binding.set = set;
    }
    attributes.flags |= memory_flags_of_members(p, structure)?;
    let has_members = structure.is_some_and(|it| !p.structs[it].members.is_empty());
    if has_members && is_all(p, Decoration::NonReadable, variable, structure) {
        attributes.flags |= AttributeFlags::WRITE_ONLY;
    }
    Ok(attributes)
}

/// Whether a variable, or any member of it, is decorated as volatile.
pub(super) fn is_volatile(
    p: &mut Parser<'_>,
    variable: Id,
    structure: Option<StructIndex>,
) -> Result<bool> {
    Ok(p.is_decorated(variable, Decoration::Volatile)
        || memory_flags_of_members(p, structure)?.contains(AttributeFlags::VOLATILE))
}

pub(super) fn memory_flags_of_members(
    p: &mut Parser<'_>,
    structure: Option<StructIndex>,
) -> Result<AttributeFlags> {
    let mut flags = AttributeFlags::empty();
    let mut pending: smallvec::SmallVec<[StructIndex; 8]> = structure.into_iter().collect();
    while let Some(structure) = pending.pop() {
        let declared = &p.structs[structure];
        pending.extend(declared.members.iter().flatten().copied());
        let mut steps = declared.members.len();
        for note in p.member_annotations(declared.id) {
            steps += 1;
            if let MemberFact::Decorated(decorated) = note.fact {
                flags |= memory_flags(decorated.decoration);
            }
        }
        p.budget.spend(steps)?;
    }
    Ok(flags)
}

pub(super) fn memory_flags(decoration: Decoration) -> AttributeFlags {
    match decoration {
        Decoration::Coherent => AttributeFlags::COHERENT,
        Decoration::Volatile => AttributeFlags::VOLATILE,
        Decoration::Aliased => AttributeFlags::ALIASED,
        _ => AttributeFlags::empty(),
    }
}

/// Whether a buffer, or every one of its members, has a decoration.
pub(super) fn is_all(
    p: &Parser<'_>,
    decoration: Decoration,
    variable: Id,
    structure: Option<StructIndex>,
) -> bool {
    let covers_members = |structure: StructIndex| {
        let declared = &p.structs[structure];
        let mut members: Vec<usize> = (p.member_decorations(declared.id))
            .filter(|(_, decorated)| decorated.decoration == decoration)
            .map(|(member, _)| member)
            .collect();
        members.sort_unstable();
        members.dedup();
        members.len() == declared.members.len()
    };
    p.is_decorated(variable, decoration) || structure.is_some_and(covers_members)
}
