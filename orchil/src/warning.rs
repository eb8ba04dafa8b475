//! What is worth saying about a translation that succeeds.

use std::fmt;

use orchil_core_backend::Written;
use orchil_core_transform::bindings::{Kind, Mapping, Origin, Placement, Scheme, Shift};

use crate::{ConstantSelector, Options, ResourceSelector, SlotClass};

/// Something that the caller may not expect of a successful translation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A resource is not where its binding would put it, because another is in the way.
    #[non_exhaustive]
    Displaced {
        /// The resource and its place in the input, as messages name them.
        resource: String,
        /// The name of the resource that is in the way.
        by: String,
        /// The class of the slot that it takes.
        class: SlotClass,
        /// That slot.
        slot: u32,
        /// The space that it has moved to.
        space: u32,
    },
    /// The shader has no specialization constant with this id or name.
    UnknownConstant(ConstantSelector),
    /// What the format's writer has to say.
    Backend(orchil_core_backend::Warning),
    /// A mapping has no effect, because it is for a class that its resource does not have.
    #[non_exhaustive]
    UnfitMapping {
        /// The resource and its place in the input, as messages name them.
        resource: String,
        /// The class that the mapping names.
        class: SlotClass,
        /// The class that the resource has.
        actual: SlotClass,
    },
    /// A shift for one set has no effect, because bindings are packed.
    #[non_exhaustive]
    UnusedShift {
        /// The set that the shift names.
        set: u32,
        /// Its class.
        class: SlotClass,
    },
    /// The shader has no such resource to rename.
    UnknownResource(ResourceSelector),
    /// A resource cannot have the name that was chosen, which is reserved or taken.
    #[non_exhaustive]
    NameTaken {
        /// The name that was chosen.
        chosen: String,
        /// The name in the output.
        actual: String,
    },
}

/// Adds a warning for each resource that had to move, and for each rule that cannot work.
/// `classes` are all that the format has. A rule for another class is meant for another format.
pub(crate) fn of_bindings(
    written: &Written,
    options: &Options,
    classes: &[SlotClass],
    warnings: &mut Vec<Warning>,
) {
    let placements = || written.resources.iter().map(|one| &one.placement);
    warnings.extend(placements().filter_map(Warning::if_displaced));

    let unfit = |mapping: &Mapping| {
        let class = mapping.class.filter(|class| classes.contains(class))?;
        let parts = || placements().filter(|one| one.origin == Origin::Bound(mapping.from));
        // A combined image-sampler that is only fetched from has lost its sampler.
        let has_class = |one: &Placement| {
            one.class == class
                || (one.kind == Kind::CombinedImageSampler && class == SlotClass::Sampler)
        };
        let resource = parts().next().filter(|_| !parts().any(has_class))?;
        Some(Warning::UnfitMapping {
            resource: resource.to_string(),
            class,
            actual: resource.class,
        })
    };
    warnings.extend(options.bindings.mappings.iter().filter_map(unfit));

    let is_packed = placements().any(|one| one.scheme == Scheme::Pack);
    let unused = |&Shift { set, class, .. }: &Shift| {
        let set = set.filter(|_| is_packed && classes.contains(&class))?;
        Some(Warning::UnusedShift { set, class })
    };
    warnings.extend(options.bindings.shifts.iter().filter_map(unused));
}

impl Warning {
    /// A stable name for the cause, such as `unknown-constant`, which programs can test.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Displaced { .. } => "displaced",
            Self::UnknownConstant(_) => "unknown-constant",
            Self::Backend(warning) => warning.code,
            Self::UnfitMapping { .. } => "unfit-mapping",
            Self::UnusedShift { .. } => "unused-shift",
            Self::UnknownResource(_) => "unknown-resource",
            Self::NameTaken { .. } => "name-taken",
        }
    }

    fn if_displaced(resource: &Placement) -> Option<Self> {
        let by = resource.displaced_by.as_deref()?;
        Some(Self::Displaced {
            resource: resource.to_string(),
            by: by.to_owned(),
            class: resource.class,
            slot: resource.place.binding,
            space: resource.place.set,
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Displaced {
                resource,
                by,
                class,
                slot,
                space,
            } => write!(
                f,
                "{resource} would overlap `{}`, so it takes {class} slot {slot} in space {space}",
                by.escape_debug(),
            ),
            Self::Backend(warning) => warning.fmt(f),
            Self::UnfitMapping {
                resource,
                class,
                actual,
            } => write!(
                f,
                "--bind has no effect on {resource}: its class is {actual}, not {class}"
            ),
            Self::UnusedShift { set, class } => write!(
                f,
                "--shift {set},{class} has no effect, as packed bindings have no sets; \
                 leave the set out, or use --bindings keep"
            ),
            Self::UnknownResource(key) => write!(f, "there is no resource `{key}` to rename"),
            Self::NameTaken { chosen, actual } => write!(
                f,
                "the name `{chosen}` is reserved or taken, so the resource is called `{actual}`"
            ),
            Self::UnknownConstant(key) => {
                write!(f, "there is no specialization constant `{key}`")
            }
        }
    }
}
