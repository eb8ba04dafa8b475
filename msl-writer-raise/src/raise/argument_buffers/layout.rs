//! Gives each resource of an argument buffer its id, and each argument buffer its slot.
//!
//! ```text
//! %maps:ptr<handle, array<image<..>, 4>> = var [@binding(1, 0)]      … [@binding(1, 0), @msl.argument_id(0)]
//! %lights:ptr<uniform, Lights> = var [@binding(1, 5)]                … [@binding(1, 5), @msl.argument_id(4)]
//! ```
//!
//! The layout depends only on what is declared, so stages that use different resources share a
//! buffer. Members come in the order of their bindings. The sizes of storage buffers follow, and
//! then the arrays without a length, whose elements interleave so that each can grow.

use std::collections::{BTreeMap, BTreeSet};

use orchil_core_ir::{Binding, Module, Name};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::{Declaration, Kind, Origin, SlotClass};

use super::choice::{OPEN_ARRAYS, has_open_arrays, is_chosen, sets_in_need};
use crate::dialect::ARGUMENT_ID;
use crate::raise::bindings::{BUFFER_SLOTS, CLASSES, slot_class};
use crate::raise::needs::Needs;
use crate::{Argument, ArgumentBuffer, ArgumentTier, Options, Platform, Warning};

/// No GPU has more resources in its argument buffers.
const MAX_IDS: u32 = 1_000_000;

/// What all the declarations of one class at one binding have in common.
struct Descriptor {
    name: Name,
    count: Option<u32>,
    is_storage_buffer: bool,
    is_storage_image: bool,
}

/// Buffers, textures and samplers at one binding come in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    binding: Binding,
    rank: usize,
}

impl Key {
    fn new(binding: Binding, class: SlotClass) -> Option<Self> {
        let rank = CLASSES.iter().position(|&it| it == class)?;
        Some(Self { binding, rank })
    }
}

/// `declared` lists the resources of the shader as it came, and of the stages linked with it.
pub(in crate::raise) fn run(
    module: &mut Module,
    declared: &[Declaration],
    options: &Options,
    needs: &mut Needs,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<ArgumentBuffer>, Error> {
    let chosen = &options.argument_buffers;
    if declared.is_empty() && chosen.dynamic_buffers.is_empty() {
        return Ok(Vec::new());
    }
    let needed = sets_in_need(module, options, needs);
    let is_buffer = |set| is_chosen(options, set) || needed.contains(&set);
    let mut descriptors = descriptors(declared, options);
    let dynamic_offsets = number_dynamic_buffers(&descriptors, options);
    descriptors.retain(|key, descriptor| {
        let keeps_slot = (descriptor.is_storage_image && chosen.tier == ArgumentTier::One)
            || (descriptor.count.is_none() && !has_open_arrays(options, needs));
        is_buffer(key.binding.set) && !keeps_slot
    });
    if let Some(stray) = dynamic_offsets.keys().find(|it| !is_buffer(it.set)) {
        return Err(Error::Option(format!(
            "the dynamic buffer at {stray} is in no argument buffer: bind it at its offset instead"
        )));
    }

    let descriptors: Vec<_> = descriptors.into_iter().collect();
    let mut buffers = Vec::new();
    for of_set in descriptors.chunk_by(|one, next| one.0.binding.set == next.0.binding.set) {
        buffers.push(lay_out(of_set, &dynamic_offsets)?);
    }
    assign_slots(&mut buffers, options)?;
    for buffer in &mut buffers {
        mark_variables(module, buffer, needs);
        let (set, slot) = (buffer.set, buffer.slot);
        warnings.extend((needed.contains(&set)).then_some(Warning::ArgumentBuffer { set, slot }));
        let mapped = options.bindings.mappings.iter().map(|it| it.from);
        let is_inside = |from: &Binding| {
            from.set == set && (buffer.members.iter()).any(|it| it.binding == Some(from.binding))
        };
        warnings.extend(mapped.filter(is_inside).map(Warning::IgnoredMapping));
    }
    if chosen.tier == ArgumentTier::One {
        warnings.extend(passed_limits(&buffers, options.target.platform));
    }
    Ok(buffers)
}

fn descriptors(declared: &[Declaration], options: &Options) -> BTreeMap<Key, Descriptor> {
    let mut all = BTreeMap::new();
    for one in declared {
        let Origin::Bound(binding) = one.origin else {
            continue;
        };
        let Some(key) = Key::new(binding, one.class) else {
            continue;
        };
        let count = (one.count.or(options.unbounded_array_length)).map(|count| count.max(1));
        let descriptor = all.entry(key).or_insert_with(|| Descriptor {
            name: one.name.clone(),
            count,
            is_storage_buffer: false,
            is_storage_image: false,
        });
        descriptor.count = descriptor.count.zip(count).map(|(a, b)| a.max(b));
        descriptor.is_storage_buffer |=
            matches!(one.kind, Kind::StorageBuffer | Kind::ReadOnlyStorageBuffer);
        descriptor.is_storage_image |=
            matches!(one.kind, Kind::StorageImage | Kind::ReadOnlyStorageImage);
    }
    all
}

/// The first entry of `dynamic_offsets` for each dynamic buffer, in Vulkan's order. One that is not
/// declared counts as a single buffer.
fn number_dynamic_buffers(
    descriptors: &BTreeMap<Key, Descriptor>,
    options: &Options,
) -> BTreeMap<Binding, u32> {
    let bindings: BTreeSet<_> = options.argument_buffers.dynamic_buffers.iter().collect();
    let mut next = 0u32;
    let number = |&binding| {
        let declared = Key::new(binding, SlotClass::Buffer).and_then(|it| descriptors.get(&it));
        let end = next.saturating_add(declared.and_then(|it| it.count).unwrap_or(1));
        (binding, std::mem::replace(&mut next, end))
    };
    bindings.into_iter().map(number).collect()
}

fn lay_out(
    descriptors: &[(Key, Descriptor)],
    dynamic_offsets: &BTreeMap<Binding, u32>,
) -> Result<ArgumentBuffer, Error> {
    let argument = |name: &Name, binding, class, count| Argument {
        name: name.clone(),
        binding,
        class,
        count,
        id: 0,
        id_step: 1,
        dynamic_offset: None,
        is_used: false,
    };
    let mut members = Vec::new();
    for (Key { binding, rank }, Descriptor { name, count, .. }) in descriptors {
        let mut member = argument(name, Some(binding.binding), CLASSES[*rank], *count);
        member.dynamic_offset = dynamic_offsets.get(binding).copied();
        if member.dynamic_offset.is_some() && (member.class != SlotClass::Buffer || count.is_none())
        {
            return Err(Error::Option(format!(
                "the dynamic buffer at {binding} must be a buffer, or an array of them with a length"
            )));
        }
        members.push(member);
    }
    if descriptors.iter().any(|(_, it)| it.is_storage_buffer) {
        members.push(argument(
            &"buffer_sizes".into(),
            None,
            SlotClass::Buffer,
            Some(1),
        ));
    }
    members.sort_by_key(|member| member.count.is_none());

    let open_arrays = members.iter().filter(|it| it.count.is_none()).count();
    let mut next = 0u32;
    for member in &mut members {
        member.id = next;
        member.id_step = member.count.map_or(open_arrays as u32, |_| 1);
        next = next.saturating_add(member.count.unwrap_or(1));
    }
    if next > MAX_IDS {
        return Err(Error::Limit {
            what: "the number of resources in an argument buffer",
            limit: MAX_IDS.into(),
        });
    }
    Ok(ArgumentBuffer {
        set: descriptors[0].0.binding.set,
        slot: 0,
        members,
    })
}

/// Each takes the slot that the user names, or else that of its set's number, or else the first free one.
fn assign_slots(buffers: &mut [ArgumentBuffer], options: &Options) -> Result<(), Error> {
    let mut shifts = options.bindings.shifts.iter();
    let shift = shifts.rfind(|it| it.class == SlotClass::Buffer && it.set.is_none());
    let first = shift.map_or(0, |it| it.amount);
    let mut slots = BTreeMap::new();
    let mut unplaced: Vec<_> = buffers.iter_mut().collect();
    let named = |set| {
        (options.argument_buffers.sets.iter())
            .rfind(|it| it.set == set)?
            .slot
    };
    // The slots that the user names are taken first.
    unplaced.sort_by_key(|buffer| named(buffer.set).is_none());
    for buffer in unplaced {
        let is_free = |slot: &u32| *slot < BUFFER_SLOTS && !slots.contains_key(slot);
        let slot = match named(buffer.set) {
            Some(slot) => Some(slot).filter(is_free),
            None => (first.checked_add(buffer.set).into_iter())
                .chain(first..BUFFER_SLOTS)
                .find(is_free),
        };
        buffer.slot = slot.ok_or_else(|| {
            Error::Option(format!(
                "the argument buffer of set {} needs a buffer slot of its own, below {BUFFER_SLOTS}",
                buffer.set
            ))
        })?;
        slots.insert(buffer.slot, buffer.set);
    }
    Ok(())
}

fn mark_variables(module: &mut Module, buffer: &mut ArgumentBuffer, needs: &mut Needs) {
    let has_open_array = buffer.members.iter().any(|it| it.count.is_none());
    let key = |member: &Argument| Key::new(Binding::new(buffer.set, member.binding?), member.class);
    let mut members: BTreeMap<_, _> = (buffer.members.iter_mut())
        .filter_map(|member| Some((key(member)?, member)))
        .collect();
    for var in module.module_vars().collect::<Vec<_>>() {
        let place = module.attributes(var).binding.zip(slot_class(module, var));
        let key = place.and_then(|(binding, class)| Key::new(binding, class));
        if let Some(member) = key.and_then(|key| members.get_mut(&key)) {
            member.is_used = true;
            if has_open_array {
                needs.note(OPEN_ARRAYS, "an array of resources without a length", var);
            }
            (module.attributes_mut(var)).set_dialect_value(&ARGUMENT_ID, member.id);
        }
    }
}

/// The most that any GPU of tier 1 allows one function.
fn passed_limits(buffers: &[ArgumentBuffer], platform: Platform) -> impl Iterator<Item = Warning> {
    let limits = match platform {
        Platform::MacOs => [64, 128, 16],
        Platform::Ios => [96, 96, 16],
    };
    CLASSES.iter().zip(limits).filter_map(|(&class, limit)| {
        let members = buffers.iter().flat_map(|buffer| &buffer.members);
        let counts = members
            .filter(|it| it.class == class)
            .filter_map(|it| it.count);
        let count = counts.sum();
        (count > limit).then_some(Warning::TierLimit {
            class,
            count,
            limit,
        })
    })
}
