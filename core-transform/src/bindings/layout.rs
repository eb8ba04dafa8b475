//! The places of a whole pipeline's resources, apart from the modules of its stages.

use orchil_core_ir::{Binding, Module, Stage};

use super::{Origin, Placement, SlotClass};

/// Where the resources of one stage have gone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageLayout {
    /// The stage.
    pub stage: Stage,
    /// What it uses, in the order of the original bindings.
    pub resources: Vec<LayoutEntry>,
}

/// One resource of a [`StageLayout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayoutEntry {
    /// What the host binds to it.
    pub origin: Origin,
    /// The class of its slots.
    pub class: SlotClass,
    /// Its space and first slot.
    pub place: Binding,
    /// How many slots it takes, or `None` for all that follow.
    pub slots: Option<u32>,
    /// The size of a buffer, up to the end of its last member.
    pub bytes: Option<u64>,
}

impl StageLayout {
    /// The layout of a stage, from the resources that have been placed in its module.
    pub fn new<'p>(
        module: &Module,
        stage: Stage,
        placements: impl IntoIterator<Item = &'p Placement>,
    ) -> Self {
        let entry = |placement: &Placement| LayoutEntry {
            origin: placement.origin,
            class: placement.class,
            place: placement.place,
            slots: placement.slots,
            bytes: (placement.pointer.space.is_buffer())
                .then(|| module.types.size(placement.pointer.pointee)),
        };
        let resources = placements.into_iter().map(entry).collect();
        Self { stage, resources }
    }
}
