//! Holds each argument buffer against the rules for ids, and against what reflection says of it.

use anyhow::{Context, Result, ensure};
use orchil::Binding;
use orchil::reflection::{Argument, ArgumentBuffer, Reflection, SlotKind};

use super::declarations::{Declaration, Declarations, array_parts};
use super::layout::{Layouts, Origin};

/// The argument buffer that reflection puts at a buffer slot.
pub(super) fn at_slot(reflection: &Reflection, slot: u32) -> Option<&ArgumentBuffer> {
    let mut buffers = reflection.msl.iter().flat_map(|msl| &msl.argument_buffers);
    buffers.find(|buffer| buffer.slot == slot)
}

/// C++ that compiles only if the struct `name` has each member at its reflected offset, and lays
/// the buffers out as the SPIR-V does.
pub(super) fn assertions(
    buffer: &ArgumentBuffer,
    name: &str,
    shader: &Declarations,
    layouts: &Layouts,
) -> Result<String> {
    let find = |name| shader.find_struct(name).context("no such struct");
    let mut declared = &find(name)?.members[..];
    check_ids(declared)?;
    let mut conditions = Vec::new();
    let mut places = Vec::new();
    let offset =
        |name, member: &Declaration| format!("__builtin_offsetof(struct {name}, {})", member.name);
    if let Some(open) = buffer.members.iter().find(|it| it.count.is_none()) {
        let rows;
        (rows, declared) = declared.split_last().context("no rows")?;
        conditions.push(format!("sizeof({}) == {}", rows.ty, open.stride));
        let first = rows.index("id").context("the rows have no id")?;
        for (id, member) in (first..).zip(&find(rows.ty)?.members) {
            let start = format!("{} + {}", offset(name, rows), offset(rows.ty, member));
            places.push((member, Some(id), start));
        }
    } else {
        conditions.push(format!("sizeof({name}) == {}", buffer.size));
    }
    places.splice(
        ..0,
        declared
            .iter()
            .map(|it| (it, it.index("id"), offset(name, it))),
    );
    ensure!(
        places.len() == buffer.members.len(),
        "{name} and reflection have other members"
    );

    let mut cpp = String::new();
    for ((member, id, start), reflected) in places.into_iter().zip(&buffer.members) {
        ensure!(
            id == Some(reflected.id),
            "{} has another id in reflection",
            member.name
        );
        ensure!(
            class_of(member) == reflected.class,
            "{} has another class",
            member.name
        );
        conditions.push(format!("{start} == {}", reflected.offset));
        if let Some(origin) = origin_of(buffer, reflected).filter(|_| member.ty.ends_with('*')) {
            cpp += &layouts.assertions(origin, member.referent(), shader)?;
        }
    }
    let assertion = |condition| format!("static_assert({condition}, \"argument buffer\");\n");
    Ok(cpp + &conditions.iter().map(assertion).collect::<String>())
}

/// Each member must start after the last id of the one before it.
pub(super) fn check_ids(members: &[Declaration]) -> Result<()> {
    let mut next = 0;
    for member in members {
        let id = member.index("id").unwrap_or(next);
        ensure!(id >= next, "the id of {} is taken", member.name);
        let length = array_parts(member.ty).map(|(_, length)| length);
        next = id + length.or(member.c_array_length).unwrap_or(1);
    }
    Ok(())
}

fn origin_of(buffer: &ArgumentBuffer, member: &Argument) -> Option<Origin> {
    let binding = member.binding.filter(|_| member.used)?;
    Some(Origin::Descriptor(Binding::new(buffer.set, binding)))
}

fn class_of(member: &Declaration) -> SlotKind {
    match array_parts(member.ty).map_or(member.ty, |(element, _)| element) {
        "sampler" => SlotKind::Sampler,
        ty if ty.starts_with("texture") || ty.starts_with("depth") => SlotKind::Texture,
        _ => SlotKind::Buffer,
    }
}
