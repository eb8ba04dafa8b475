//! Gives each resource its uniform block, storage block, texture unit or image unit.
//!
//! All stages of a program share these slots, and may be translated apart. So by default a slot
//! follows from the set and binding alone:
//!
//! ```text
//! %scene:ptr<uniform, Scene> = var [@binding(0, 2)]          [@binding(0, 2)]
//! %object:ptr<uniform, Object> = var [@binding(1, 0)]   =>   [@binding(0, 8)]
//! %push:ptr<push_constant, Push> = var                       [@binding(0, 23)]
//! ```

use orchil_core_ir::{AddressSpace, Binding, ImageUsage, Module, ValueId};
use orchil_core_transform::bindings::{
    self, Declaration, Limit, Options, Origin, Pairing, Placement, Reservation, Scheme, Shift,
    SlotClass, Target,
};
use orchil_core_transform::{Error, SamplerPair};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Warning;

/// How one class is numbered by default.
struct Numbering {
    /// The class, and the slots that the default stays within.
    limit: Limit,
    /// The slots from one descriptor set to the next.
    set_stride: u32,
}

/// OpenGL ES 3.0 promises this many binding points for uniform blocks.
const UNIFORM_BLOCKS: u32 = 24;
const PUSH_CONSTANTS: u32 = UNIFORM_BLOCKS - 1;
const DRAW_PARAMETERS: u32 = UNIFORM_BLOCKS - 2;

static NUMBERINGS: [Numbering; 4] = [
    Numbering {
        limit: Limit::new(SlotClass::UniformBlock, UNIFORM_BLOCKS),
        set_stride: 8,
    },
    Numbering {
        limit: Limit::new(SlotClass::StorageBlock, 16),
        set_stride: 4,
    },
    Numbering {
        limit: Limit::new(SlotClass::Texture, 32),
        set_stride: 8,
    },
    Numbering {
        limit: Limit::new(SlotClass::Image, 8),
        set_stride: 4,
    },
];

pub(super) fn run(
    module: &mut Module,
    chosen: &Options,
    pairs: &[SamplerPair],
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Placement>, Error> {
    let mut options = chosen.clone();
    if options.scheme != Some(Scheme::Pack) {
        options
            .push_constants
            .get_or_insert(Binding::new(0, PUSH_CONSTANTS));
        options
            .draw_parameters
            .get_or_insert(Binding::new(0, DRAW_PARAMETERS));
    }
    let pairs: FxHashMap<_, _> = pairs.iter().map(|pair| (pair.variable, pair)).collect();
    let pairing_of = |module: &Module, var| pairing(module, var, pairs.get(&var).copied());
    let mut resources = Vec::new();
    for (numbering, members) in NUMBERINGS.iter().zip(&members_by_class(module)) {
        let class = numbering.limit.class;
        if members.is_empty() {
            continue;
        }
        let classify = |module: &Module, var| slot_class(module, var).filter(|&it| it == class);
        let mut target = target();
        // Whoever places or shifts a class knows how many slots their devices have.
        let is_default = chosen.scheme.is_none()
            && chosen.mappings.is_empty()
            && chosen.push_constants.or(chosen.draw_parameters).is_none()
            && chosen.shifts.iter().all(|shift| shift.class != class);
        if is_default {
            target.limits = std::slice::from_ref(&numbering.limit);
        }
        let declared = chosen.declared.iter().filter(|it| it.class == class);
        options.declared = declared.cloned().collect();
        let mut spread = spread_sets(module, members, numbering, &options);
        let is_added = |&var: &ValueId| module.attributes(var).binding.is_none();
        if is_default && members.iter().any(is_added) {
            hold_last_blocks(&mut spread.declared, numbering);
        }
        let mut place = |options: &Options, target: &Target| {
            bindings::run_paired(module, options, target, classify, pairing_of)
        };
        resources.extend(match place(&spread, &target) {
            Err(Error::Binding(_)) if chosen.scheme.is_none() => {
                warnings.push(Warning::PackedSlots(class));
                (target.scheme, target.limits) = (Scheme::Pack, &[]);
                place(&options, &target)?
            }
            placed => placed?,
        });
    }
    resources.sort_by_key(|resource| (resource.origin, resource.class));
    Ok(resources)
}

/// The variables of each of the [`NUMBERINGS`].
fn members_by_class(module: &Module) -> [SmallVec<[ValueId; 8]>; 4] {
    let mut members: [SmallVec<_>; 4] = Default::default();
    for var in module.module_vars() {
        let class = slot_class(module, var);
        if let Some(index) = (NUMBERINGS.iter()).position(|it| Some(it.limit.class) == class) {
            members[index].push(var);
        }
    }
    members
}

fn pairing(module: &Module, var: ValueId, pair: Option<&SamplerPair>) -> Option<Pairing> {
    let types = &module.types;
    let image = types.as_image(types.innermost(module.content_ty(var)))?;
    let mut pairing = Pairing::default();
    pairing.sampler = pair.map(|pair| pair.sampler);
    pairing.element = pair.and_then(|pair| pair.sampler_element);
    pairing.compares = image.depth;
    (image.usage == ImageUsage::Sampled).then_some(pairing)
}

/// An added buffer must not land on a declared block, even an unused one.
fn hold_last_blocks(declared: &mut [Declaration], numbering: &Numbering) {
    for one in declared {
        let Origin::Bound(Binding { set, binding }) = one.origin else {
            continue;
        };
        let first = u64::from(set) * u64::from(numbering.set_stride) + u64::from(binding);
        let end = first + u64::from(one.count.unwrap_or(1));
        if first <= PUSH_CONSTANTS.into() && end > DRAW_PARAMETERS.into() {
            one.reservation = Reservation::Held;
        }
    }
}

fn target() -> Target {
    let mut target = Target::default();
    target.has_spaces = false;
    target.arrays_take_slots = true;
    target.moves_overlaps = true;
    // One texture unit cannot serve two types of sampler, nor two samplers.
    target.aliasing_classes = &[
        SlotClass::UniformBlock,
        SlotClass::StorageBlock,
        SlotClass::Image,
    ];
    target
}

/// The options, with a shift for each set that has none of its own.
fn spread_sets(
    module: &Module,
    members: &[ValueId],
    numbering: &Numbering,
    options: &Options,
) -> Options {
    let class = numbering.limit.class;
    let shift_of = |set| {
        options
            .shifts
            .iter()
            .rfind(|it| it.class == class && it.set == set)
    };
    let first = shift_of(None).map_or(0, |shift| shift.amount);
    let sets = members
        .iter()
        .filter_map(|&var| module.attributes(var).binding);
    let declared = options.declared.iter().filter_map(|one| match one.origin {
        Origin::Bound(binding) => Some(binding),
        _ => None,
    });
    let mut sets: SmallVec<[u32; 8]> = sets.chain(declared).map(|it| it.set).collect();
    sets.sort_unstable();
    sets.dedup();
    let mut spread = options.clone();
    for set in sets
        .into_iter()
        .filter(|&set| set > 0 && shift_of(Some(set)).is_none())
    {
        let amount = first.saturating_add(set.saturating_mul(numbering.set_stride));
        spread.shifts.push(Shift {
            set: Some(set),
            class,
            amount,
        });
    }
    spread
}

fn slot_class(module: &Module, variable: ValueId) -> Option<SlotClass> {
    let pointer = module.pointer(variable)?;
    Some(match pointer.space {
        AddressSpace::Uniform | AddressSpace::PushConstant => SlotClass::UniformBlock,
        AddressSpace::Storage => SlotClass::StorageBlock,
        AddressSpace::Handle => {
            match module
                .types
                .as_image(module.types.innermost(pointer.pointee))?
                .usage
            {
                ImageUsage::Sampled => SlotClass::Texture,
                _ => SlotClass::Image,
            }
        }
        _ => return None,
    })
}
