//! Random shader IO options and binding rules, and what they must do to any shader.

use std::collections::BTreeSet;

use orchil_core_ir::{Binding, Builtin, Stage};
use orchil_core_transform::bindings::{self, Mapping, Origin, Placement, Scheme, Shift, SlotClass};
use orchil_core_transform::shader_io::{self, DepthRange};
use orchil_interpreter::{Interface, Outputs, Port};
use proptest::collection::{btree_set, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::check::Verdict;

/// What the options can do in one target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(crate) schemes: &'static [Scheme],
    pub(crate) has_point_size: bool,
    /// Whether it declares a builtin that nothing reads.
    pub(crate) has_signatures: bool,
}

/// The options that every backend takes.
#[derive(Clone, Debug)]
pub(crate) struct Drawn {
    target: Target,
    pub(crate) io: shader_io::Options,
    pub(crate) bindings: bindings::Options,
}

/// Options that no generated shader is refused for.
pub(crate) fn options(target: Target) -> impl Strategy<Value = Drawn> {
    let both = (io_options(), binding_options(target.schemes));
    both.prop_map(move |(io, bindings)| Drawn {
        target,
        io,
        bindings,
    })
}

fn io_options() -> impl Strategy<Value = shader_io::Options> {
    let depths = (0u8..4, 0u8..4).prop_map(|(min, extent)| DepthRange {
        min: f32::from(min) / 8.0,
        max: f32::from(min + extent) / 8.0,
    });
    let kept = option::weighted(0.3, btree_set(0u32..16, 0..12));
    (
        any::<[bool; 5]>(),
        option::of(any::<u32>()),
        option::of(depths),
        kept,
    )
        .prop_map(|(switches, mask, depths, kept)| {
            let mut io = shader_io::Options::default();
            [
                io.point_size,
                io.add_position_input,
                io.flip_y,
                io.remap_depth,
                io.expand_depth,
            ] = switches;
            io.fixed_sample_mask = mask.unwrap_or(u32::MAX);
            io.depth_clamp = depths;
            io.kept_locations = kept;
            io
        })
}

fn binding_options(schemes: &'static [Scheme]) -> impl Strategy<Value = bindings::Options> {
    use SlotClass::*;
    const CLASSES: &[SlotClass] = &[
        ConstantBuffer,
        ShaderResource,
        UnorderedAccess,
        Sampler,
        Buffer,
        Texture,
        Descriptor,
    ];
    let shift = (select(CLASSES), 0u32..4).prop_map(|(class, amount)| Shift {
        set: None,
        class,
        amount,
    });
    // The chosen places are in sets that no shader uses, and apart even where sets are ignored.
    let mapping = (0u32..6, 8u32..12).prop_map(|(resource, slot)| Mapping {
        from: Binding::new(0, 2 * resource),
        class: None,
        to: Binding::new(9, slot),
    });
    let push_constants = option::of((0u32..4).prop_map(|slot| Binding::new(8, slot)));
    (
        select(schemes),
        vec(shift, 0..4),
        option::of(mapping),
        push_constants,
    )
        .prop_map(|(scheme, shifts, mapping, push_constants)| {
            let mut options = bindings::Options::default();
            options.scheme = Some(scheme);
            options.shifts = shifts;
            options.mappings.extend(mapping);
            options.push_constants = push_constants;
            options
        })
}

fn port(builtin: Builtin, index: u32) -> Port {
    Port::Builtin { builtin, index }
}

impl Drawn {
    /// Changes what a shader has output as the options say. It shares no code with the driver.
    pub(crate) fn adjust(&self, stage: Stage, outputs: &mut Outputs) {
        let (io, ports) = (&self.io, &mut outputs.ports);
        let w = ports.get(&port(Builtin::Position, 3)).copied();
        let w = f32::from_bits(w.unwrap_or(0) as u32);
        for (&port, bits) in ports.iter_mut() {
            let Port::Builtin { builtin, index } = port else {
                continue;
            };
            let mut value = f32::from_bits(*bits as u32);
            match (builtin, index, io.depth_clamp) {
                (Builtin::Position, 1, _) if io.flip_y => value = -value,
                (Builtin::Position, 2, _) => {
                    value = if io.remap_depth {
                        value.midpoint(w)
                    } else {
                        value
                    };
                    value = if io.expand_depth {
                        2.0 * value - w
                    } else {
                        value
                    };
                }
                (Builtin::FragDepth, _, Some(range)) => value = value.clamp(range.min, range.max),
                (Builtin::SampleMask, ..) => {
                    *bits &= u64::from(io.fixed_sample_mask);
                    continue;
                }
                _ => continue,
            }
            *bits = value.to_bits().into();
        }
        if let (Stage::Vertex, Some(kept)) = (stage, &io.kept_locations) {
            ports.retain(|port, _| match port {
                Port::Location { location, .. } => kept.contains(location),
                _ => true,
            });
        }
    }

    pub(crate) fn adds_builtins(&self, stage: Stage) -> bool {
        match stage {
            Stage::Vertex => self.io.point_size,
            Stage::Fragment => self.io.add_position_input || self.io.fixed_sample_mask != u32::MAX,
            _ => false,
        }
    }

    /// Checks the builtins that the options add to a shader that lacks them.
    pub(crate) fn check_added(
        &self,
        stage: Stage,
        [before, after]: [&Interface; 2],
        actual: &Outputs,
    ) -> Verdict {
        let io = &self.io;
        let added = match stage {
            Stage::Vertex if io.point_size && self.target.has_point_size => {
                Some((Builtin::PointSize, 1f32.to_bits()))
            }
            Stage::Fragment if io.fixed_sample_mask != u32::MAX && !actual.is_discarded => {
                Some((Builtin::SampleMask, io.fixed_sample_mask))
            }
            _ => None,
        };
        if let Some((builtin, bits)) = added
            && before.outputs.iter().all(|it| it.port != port(builtin, 0))
        {
            prop_assert_eq!(actual.ports.get(&port(builtin, 0)), Some(&u64::from(bits)));
        }
        if stage == Stage::Fragment && io.add_position_input && self.target.has_signatures {
            let position = port(Builtin::Position, 0);
            prop_assert!(after.inputs.iter().any(|it| it.port == position));
        }
        Ok(())
    }

    /// Checks that resources are where the rules put them, and that only aliases share a slot.
    pub(crate) fn check_places(&self, resources: &[Placement]) -> Verdict {
        let rules = &self.bindings;
        for resource in resources.iter().filter(|it| it.displaced_by.is_none()) {
            let shift = rules.shifts.iter().rfind(|it| it.class == resource.class);
            let shift = shift.map_or(0, |it| it.amount);
            let chosen = match resource.origin {
                Origin::Bound(from) => {
                    (rules.mappings.iter()).find_map(|it| (it.from == from).then_some(it.to))
                }
                Origin::PushConstants => rules.push_constants,
                _ => None,
            };
            match (chosen, resource.origin, rules.scheme) {
                (Some(place), ..) => prop_assert_eq!(resource.place.binding, place.binding),
                (_, Origin::Bound(from), Some(Scheme::Keep)) => {
                    prop_assert_eq!(resource.place, Binding::new(from.set, from.binding + shift));
                }
                _ => prop_assert!(resource.place.binding >= shift),
            }
        }
        let slots_of = |it: &Placement| {
            let (class, origin, Binding { set, binding }) = (it.class, it.origin, it.place);
            (binding..binding + it.slots.unwrap_or(1)).map(move |slot| ((class, set, slot), origin))
        };
        let taken: BTreeSet<_> = resources.iter().flat_map(slots_of).collect();
        let slots: BTreeSet<_> = taken.iter().map(|(slot, _)| slot).collect();
        prop_assert_eq!(slots.len(), taken.len(), "a slot is shared in {:?}", taken);
        Ok(())
    }
}
