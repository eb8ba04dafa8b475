//! Gives each resource its final place: a slot, in a space if the target has spaces.
//!
//! The backend says which class of slot a variable takes. With a shift of 8 for images:
//!
//! ```text
//! %albedo:ptr<handle, image<d2, f32, sampled>> = var [@binding(1, 2)]
//! %push:ptr<push_constant, Push> = var
//! ```
//!
//! becomes
//!
//! ```text
//! %albedo:ptr<handle, image<d2, f32, sampled>> = var [@binding(1, 10)]
//! %push:ptr<push_constant, Push> = var [@binding(2, 0)]
//! ```

mod allocate;
mod claim;
mod declaration;
mod layout;
mod options;
mod pairing;
mod placement;

use std::borrow::Cow;

use orchil_core_ir::{AddressSpace, Binding, Module, Name, TypeId, Types, ValueId};

pub use declaration::{Declaration, Kind, Reservation};
pub use layout::{LayoutEntry, StageLayout};
pub use options::{ClassSpace, Mapping, Options, Scheme, Shift, SlotClass, UnknownSlotClass};
pub use pairing::Pairing;
pub use placement::{BindingError, Origin, Placement};

use crate::Error;

/// How many slots one class has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// The class.
    pub class: SlotClass,
    /// The number of its slots.
    pub slots: u32,
}

impl Limit {
    /// Says that `class` has `slots` slots.
    pub const fn new(class: SlotClass, slots: u32) -> Self {
        Self { class, slots }
    }
}

/// How a target numbers its resources. Start from [`Target::default`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Target {
    /// The scheme unless the user chooses one.
    pub scheme: Scheme,
    /// Whether slots are grouped in spaces. If not, every place has space 0.
    pub has_spaces: bool,
    /// Whether an array of resources takes a slot for each element.
    pub arrays_take_slots: bool,
    /// Whether a resource moves 100 spaces up when an array or an alias is in its way. Without
    /// spaces it moves to the first free slots.
    pub moves_overlaps: bool,
    /// The classes in which variables with one binding keep sharing one slot.
    pub aliasing_classes: &'static [SlotClass],
    /// The classes that have only so many slots.
    pub limits: &'static [Limit],
}

impl Default for Target {
    /// Sets and bindings stay as they are, and nothing may overlap.
    fn default() -> Self {
        Self {
            scheme: Scheme::Keep,
            has_spaces: true,
            arrays_take_slots: false,
            moves_overlaps: false,
            aliasing_classes: &[],
            limits: &[],
        }
    }
}

/// Places each resource to which `classify` gives a class, and sets its `binding` attribute.
/// The result lists them in the order of their original bindings.
pub fn run(
    module: &mut Module,
    options: &Options,
    target: &Target,
    classify: impl Fn(&Module, ValueId) -> Option<SlotClass>,
) -> Result<Vec<Placement>, Error> {
    run_paired(module, options, target, classify, |_, _| None)
}

/// Like [`run`], for a target that binds an image together with its sampler. Variables of one
/// image take the same slots in linked stages only if `pairing_of` gives the same for them.
pub fn run_paired(
    module: &mut Module,
    options: &Options,
    target: &Target,
    classify: impl Fn(&Module, ValueId) -> Option<SlotClass>,
    pairing_of: impl Fn(&Module, ValueId) -> Option<Pairing>,
) -> Result<Vec<Placement>, Error> {
    let scheme = options.scheme.unwrap_or(target.scheme);
    let describe = |variable| {
        let mut resource = unplaced(module, variable, classify(module, variable)?, scheme)?;
        if !target.arrays_take_slots {
            resource.slots = Some(1);
        }
        resource.pairing = pairing_of(module, variable);
        Some(resource)
    };
    let mut resources: Vec<_> = module.module_vars().filter_map(describe).collect();
    let mut options = Cow::Borrowed(options);
    if resources.iter().any(|resource| resource.pairing.is_some()) {
        pairing::number(&mut resources, &mut options.to_mut().declared);
    }
    resources.sort_by_key(|resource| (resource.origin, resource.class, resource.alias));
    allocate::allocate(module, &mut resources, &options, target)?;
    for resource in &resources {
        module.attributes_mut(resource.variable).binding = Some(resource.place);
    }
    Ok(resources)
}

/// Places a resource at an index in the [container](Options::containers) of its set, if that has one.
/// [`run`] must give the variable no class.
pub fn place_in_container(
    module: &mut Module,
    options: &Options,
    variable: ValueId,
    class: SlotClass,
    index: u32,
) -> Option<Placement> {
    let mut resource = unplaced(module, variable, class, Scheme::Pack)?;
    let set = module.attributes(variable).binding?.set;
    resource.container = Some(*options.containers.get(&set)?);
    resource.place = Binding::new(set, index);
    module.attributes_mut(variable).binding = Some(resource.place);
    Some(resource)
}

fn unplaced(
    module: &Module,
    variable: ValueId,
    class: SlotClass,
    scheme: Scheme,
) -> Option<Placement> {
    let (origin, pointer) = (origin(module, variable)?, module.pointer(variable)?);
    Some(Placement {
        variable,
        name: resource_name(module, variable),
        pointer,
        origin,
        class,
        place: Binding::default(),
        slots: descriptor_count(&module.types, pointer.pointee),
        displaced_by: None,
        kind: Kind::of(&module.types, origin, pointer),
        alias: 0,
        pairing: None,
        scheme,
        container: None,
    })
}

/// What the host binds to a variable, if anything.
pub fn origin(module: &Module, variable: ValueId) -> Option<Origin> {
    let attributes = module.attributes(variable);
    match (module.pointer(variable)?.space, attributes.supplied) {
        (_, Some(buffer)) => Some(Origin::Supplied(buffer)),
        (AddressSpace::PushConstant, _) => Some(Origin::PushConstants),
        (AddressSpace::ShaderRecord, _) => Some(Origin::ShaderRecord),
        _ => attributes.binding.map(Origin::Bound),
    }
}

/// How many resources a variable of this type holds, or `None` if only the host knows.
/// An array with a stride is data in one buffer, not an array of buffers.
pub fn descriptor_count(types: &Types, mut ty: TypeId) -> Option<u32> {
    let mut count = 1u32;
    while let Some(array) = types.as_array(ty).filter(|array| array.stride.is_none()) {
        count = count.saturating_mul(array.length.fixed()?);
        ty = array.element;
    }
    Some(count)
}

/// A variable's name. A block without an instance name goes by the name of its struct.
pub fn resource_name(module: &Module, variable: ValueId) -> Name {
    let of_struct = || {
        let block = module.types.innermost(module.pointer(variable)?.pointee);
        module.types.as_struct(block)?.name.as_ref()
    };
    let name = module.name(variable).or_else(of_struct);
    name.cloned().unwrap_or_default()
}
