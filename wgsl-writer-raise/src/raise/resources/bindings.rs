//! Gives each resource its group and binding.
//!
//! ```text
//! %map = var [@binding(1, 2)]                 %map = var [@binding(1, 2)]
//! %map_sampler = var [@binding(1, 2)]    =>   %map_sampler = var [@binding(1, 258)]
//! %push:ptr<push_constant, Push> = var        %push:ptr<push_constant, Push> = var [@binding(0, 999)]
//! ```
//!
//! The stages of a pipeline share its layout but are translated apart. So what needs a binding of its
//! own gets one that follows from its original binding, far from those that shaders use, and not the
//! first that is free in this stage. Where bindings are packed, the shared allocator places them all.

use std::collections::{BTreeMap, BTreeSet};

use orchil_core_ir::{AddressSpace, Binding, Module, Type, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::bindings::{
    self, Declaration, Kind, Options, Origin, Placement, Scheme, SlotClass, Target, resource_name,
};

use super::arrays;

/// What is added to the binding of a combined image-sampler for its sampler, and to that of an alias.
const SECOND_SHIFT: u32 = 256;
/// Element `n` of an array at binding `b` is at `ELEMENT_SHIFT + ELEMENT_STEP * b + n`.
const ELEMENT_SHIFT: u32 = 512;
const ELEMENT_STEP: u32 = 16;
/// WebGPU's default for `maxBindingsPerBindGroup`.
const BINDINGS: u32 = 1000;
const PUSH_CONSTANTS: Binding = Binding::new(0, BINDINGS - 1);
const DRAW_PARAMETERS: Binding = Binding::new(0, BINDINGS - 2);

pub(in crate::raise) fn run(
    module: &mut Module,
    options: &Options,
    has_immediates: bool,
) -> Result<Vec<Placement>, Error> {
    let packs = options.scheme == Some(Scheme::Pack);
    let is_bound = |&origin: &Origin| !has_immediates || origin != Origin::PushConstants;
    let mut options = options.clone();
    options.declared.retain(|it| is_bound(&it.origin));
    if packs {
        pack_samplers_with_the_rest(&mut options.declared);
    } else {
        options.push_constants.get_or_insert(PUSH_CONSTANTS);
        options.draw_parameters.get_or_insert(DRAW_PARAMETERS);
    }
    let mut sharing = BTreeMap::<Origin, Vec<ValueId>>::new();
    for var in Vec::from_iter(module.module_vars()) {
        if let Some(origin) = bindings::origin(module, var).filter(is_bound) {
            sharing.entry(origin).or_default().push(var);
        }
    }
    let mut roles = BTreeMap::new();
    for (&origin, vars) in &mut sharing {
        vars.sort_by_key(|&var| is_sampler(module, var));
        roles.extend(assign_roles(module, &options, origin, vars));
    }
    let mut target = Target::default();
    target.arrays_take_slots = packs;
    let allocated = bindings::run(module, &options, &target, |_, var| {
        (*roles.get(&var)? == Role::Allocated).then_some(SlotClass::Descriptor)
    })?;

    let declared = options.declared.iter().filter_map(|it| match it.origin {
        Origin::Bound(binding) if !packs => Some(binding),
        _ => None,
    });
    let mut placer = Placer {
        packs,
        declared: declared.collect(),
        taken: allocated.iter().map(|it| it.place).collect(),
        full_below: BTreeMap::new(),
        elements: BTreeMap::new(),
        placed: Vec::with_capacity(roles.len()),
    };
    for own in allocated.chunk_by(|a, b| a.origin == b.origin) {
        for &var in &sharing[&own[0].origin] {
            let model = own.iter().find(|it| it.variable == var).unwrap_or(&own[0]);
            placer.place(module, model, var, roles[&var])?;
        }
    }
    Ok(placer.placed)
}

/// How a variable gets its binding.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// From the shared allocator.
    Allocated,
    /// It is that of the first variable with its origin.
    Merged,
    /// It follows from that one.
    Derived,
    /// The user has placed this sampler.
    Chosen(Binding),
}

/// `vars` have one origin, and the samplers come last.
fn assign_roles(
    module: &Module,
    options: &Options,
    origin: Origin,
    vars: &[ValueId],
) -> Vec<(ValueId, Role)> {
    // WebGPU does not bind a buffer twice if it is written, so a later pass merges those.
    let is_storage = |&var: &ValueId| module.space(var) == Some(AddressSpace::Storage);
    let is_written = |&var: &ValueId| module.pointer(var).is_some_and(|it| it.access.can_write());
    let is_merged = vars.iter().all(is_storage) && vars.iter().any(is_written);
    let sampler = vars.iter().copied().find(|&var| is_sampler(module, var));
    let role = |var| match chosen_sampler_place(options, origin) {
        _ if var == vars[0] => Role::Allocated,
        _ if is_merged => Role::Merged,
        Some(place) if Some(var) == sampler => Role::Chosen(place),
        _ if options.scheme == Some(Scheme::Pack) => Role::Allocated,
        _ => Role::Derived,
    };
    vars.iter().map(|&var| (var, role(var))).collect()
}

/// Where a mapping or a shift puts the sampler of a combined image-sampler.
fn chosen_sampler_place(options: &Options, origin: Origin) -> Option<Binding> {
    let (Origin::Bound(from), class) = (origin, SlotClass::Sampler) else {
        return None;
    };
    let mut mappings = options.mappings.iter();
    let mapped = mappings.rfind(|it| it.from == from && it.class == Some(class));
    let shifts = options.shifts.iter();
    let shifts = shifts.filter(|it| it.class == class && it.set.is_none_or(|set| set == from.set));
    let shifted = (shifts.max_by_key(|it| it.set.is_some()))
        .map(|it| Binding::new(from.set, from.binding.saturating_add(it.amount)));
    mapped.map(|it| it.to).or(shifted)
}

/// The class of samplers exists only for the user's rules. That of a combined image-sampler is then
/// the second variable at its origin.
fn pack_samplers_with_the_rest(declared: &mut [Declaration]) {
    for sampler in (declared.iter_mut()).filter(|it| it.class == SlotClass::Sampler) {
        sampler.class = SlotClass::Descriptor;
        sampler.alias = u32::from(sampler.kind == Kind::CombinedImageSampler);
    }
    Declaration::sort(declared);
}

fn is_sampler(module: &Module, var: ValueId) -> bool {
    let ty = module.types.innermost(module.content_ty(var));
    matches!(module.types[ty], Type::Sampler(_))
}

struct Placer {
    packs: bool,
    /// The bindings that the pipeline declares, used or not.
    declared: BTreeSet<Binding>,
    taken: BTreeSet<Binding>,
    /// For a group, the binding up to which all from [`SECOND_SHIFT`] on are known to be taken.
    full_below: BTreeMap<u32, u32>,
    /// By the place of an array and the number of an element.
    elements: BTreeMap<(Binding, u32), Binding>,
    placed: Vec<Placement>,
}

impl Placer {
    /// Takes the first free binding from `wanted` on, or the first of all if that is out of range.
    fn take(&mut self, set: u32, wanted: u32) -> Binding {
        let full_below = self.full_below.entry(set).or_insert(SECOND_SHIFT);
        let mut takes = |&binding: &u32| {
            let place = Binding::new(set, binding);
            !self.declared.contains(&place) && self.taken.insert(place)
        };
        let near = (wanted.max(*full_below)..DRAW_PARAMETERS.binding).find(&mut takes);
        let binding = near.unwrap_or_else(|| {
            *full_below = (*full_below..=u32::MAX).find(takes).unwrap_or_default();
            *full_below
        });
        Binding::new(set, binding)
    }

    /// `model` is the variable's own allocation, or else the first for its origin.
    fn place(
        &mut self,
        module: &mut Module,
        model: &Placement,
        var: ValueId,
        role: Role,
    ) -> Result<(), Error> {
        let Binding { set, binding } = model.place;
        let place = match role {
            Role::Allocated | Role::Merged => model.place,
            Role::Derived => self.take(set, binding.saturating_add(SECOND_SHIFT)),
            Role::Chosen(place) if self.taken.insert(place) => place,
            Role::Chosen(place) => {
                let message =
                    format!("the sampler of {model} cannot go to {place}, which is taken");
                return Err(Error::Option(message).at(module, var));
            }
        };
        if !arrays::is_resource_array(module, var) {
            self.record(module, model, var, place);
            return Ok(());
        }
        let has_run = self.packs && matches!(role, Role::Allocated | Role::Merged);
        for (number, element) in arrays::split(module, var)? {
            let place = match has_run {
                true => Binding::new(set, binding.saturating_add(number)),
                false => self.element_place(place, number),
            };
            self.record(module, model, element, place);
        }
        Ok(())
    }

    fn element_place(&mut self, array: Binding, number: u32) -> Binding {
        if number == 0 {
            return array;
        }
        if let Some(&known) = self.elements.get(&(array, number)) {
            return known;
        }
        let (half, binding) = (array.binding / SECOND_SHIFT, array.binding % SECOND_SHIFT);
        let start = ELEMENT_SHIFT + half.min(1) * SECOND_SHIFT + ELEMENT_STEP * binding;
        let place = self.take(array.set, start.saturating_add(number));
        *self.elements.entry((array, number)).or_insert(place)
    }

    fn record(&mut self, module: &mut Module, model: &Placement, var: ValueId, place: Binding) {
        module.attributes_mut(var).binding = Some(place);
        let mut placement = model.clone();
        placement.variable = var;
        placement.name = resource_name(module, var);
        placement.pointer = module.pointer(var).unwrap_or(model.pointer);
        placement.place = place;
        self.placed.push(placement);
    }
}
