//! Inputs and outputs.

use std::collections::BTreeSet;

use orchil_core_backend as backend;
use orchil_core_ir::{AddressSpace, Module, Op, ReferencedModuleVars, Stage, TypeId, Use, ValueId};
use orchil_core_transform::shader_io::{self, Direction, Flattened, StageInterface};

use super::records;
use crate::entry_point::Entry;

records! {
    /// A builtin, or what lies at one location: a matrix or an array gives several of these.
    pub struct Varying {
        /// The name of the variable or member, or of the builtin.
        pub name: String,
        /// Which builtin it is, such as `position`.
        pub builtin: Option<String>,
        /// Its location, unless it is a builtin.
        pub location: Option<u32>,
        /// Its first component within the location.
        pub component: Option<u32>,
        /// Its type at that location, such as `vec3<f32>`.
        #[cfg_attr(feature = "json", serde(rename = "type"))]
        pub ty: Option<String>,
        /// Its semantic in HLSL, if the signature has one for it.
        pub semantic: Option<String>,
        /// Its name in the output, in a format whose host looks it up by name.
        pub output_name: Option<String>,
        /// The semantic that the source gives it, as DXC records with `-fspv-reflect`.
        pub declared_semantic: Option<String>,
        /// For a colour output, which input of blending it feeds: 0, or 1 for the second source.
        pub blend_source: Option<u32>,
        /// Whether the code reads or writes it.
        #[cfg_attr(feature = "json", serde(default = "super::json::yes"))]
        pub used: bool,
    }
}

/// The inputs and outputs that an entry point declares at locations, but never touches. Lowering
/// drops some of them and adds uses to others, so they are noted before it.
pub(super) struct Unused(Vec<(Direction, shader_io::Varying)>);

impl Unused {
    /// `module` is valid, and as its reader has parsed it.
    pub(super) fn of(module: &Module, entry: Entry) -> Self {
        let direction = |variable| match module.space(variable)? {
            AddressSpace::Input => Some(Direction::Input),
            AddressSpace::Output => Some(Direction::Output),
            _ => None,
        };
        let reached = ReferencedModuleVars::new(module, |one| direction(one).is_some());
        let mut values = [module.params(entry.function), reached.of(entry.function)].concat();
        // With several entry points, the IR does not say which of them declares an unused variable.
        if module.entry_points().nth(1).is_none() {
            let is_unused = |&one: &ValueId| direction(one).is_some() && !module.is_used(one);
            values.extend(module.module_vars().filter(is_unused));
        }
        let is_idle = |user: Use| {
            let is_dead = |result| !module.is_used(result);
            module.op(user.inst) == Op::Load && module.result(user.inst).is_some_and(is_dead)
        };
        values.retain(|&value| module.uses(value).all(is_idle));

        let (types, mut unused) = (&module.types, Vec::new());
        for value in values {
            let direction = direction(value).unwrap_or(Direction::Input);
            let (name, attributes) = (module.name(value), module.attributes(value));
            let ty = (module.pointer(value)).map_or(module.ty(value), |it| it.pointee);
            // One whose locations cannot be counted is no reason to refuse a shader that ignores it.
            let parts = Flattened::in_stage(types, entry.stage, direction, name, ty, attributes);
            for (io, _) in parts.iter().flat_map(Flattened::members) {
                let varyings = shader_io::Varying::all_of(types, io).into_iter();
                unused.extend(varyings.map(|one| (direction, one)));
            }
        }
        Self(unused)
    }

    /// Adds to an interface those that lowering has dropped from it.
    pub(super) fn restore(&self, interface: &mut StageInterface) {
        let places = |all: &[_]| all.iter().map(place).collect::<BTreeSet<_>>();
        let (inputs, outputs) = (places(&interface.inputs), places(&interface.outputs));
        for (direction, varying) in &self.0 {
            let (listed, all) = match direction {
                Direction::Input => (&inputs, &mut interface.inputs),
                Direction::Output => (&outputs, &mut interface.outputs),
            };
            all.extend((!listed.contains(&place(varying))).then(|| varying.clone()));
        }
    }
}

/// Identifies a varying among the inputs, or among the outputs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    location: u32,
    component: u32,
    blend_source: u32,
}

fn place(varying: &shader_io::Varying) -> Place {
    Place {
        location: varying.location,
        component: varying.component,
        blend_source: varying.blend_source.unwrap_or(0),
    }
}

/// Locations in ascending order, then builtins.
pub(super) fn describe(
    module: &Module,
    interface: &StageInterface,
    unused: &Unused,
    direction: Direction,
) -> Vec<Varying> {
    let unused = unused.0.iter().filter(|(own, _)| *own == direction);
    let unused: BTreeSet<Place> = unused.map(|(_, one)| place(one)).collect();
    let is_colour = (interface.stage, direction) == (Stage::Fragment, Direction::Output);
    let mut located: Vec<_> = match direction {
        Direction::Input => interface.inputs.iter().collect(),
        Direction::Output => interface.outputs.iter().collect(),
    };
    located.sort_by_key(|one| place(one));
    let located = located.into_iter().map(|one| Varying {
        location: Some(one.location),
        component: Some(one.component),
        ty: Some(module.type_text(TypeId::vector(one.ty.scalar, one.ty.width))),
        declared_semantic: one.semantic.as_deref().map(String::from),
        blend_source: is_colour.then_some(place(one).blend_source),
        used: !unused.contains(&place(one)),
        ..named(&one.name)
    });
    let builtins = interface.builtins.iter();
    let builtins = builtins.filter(|one| one.direction == direction);
    let builtins = builtins.map(|one| Varying {
        builtin: Some(one.builtin.to_string()),
        ..named(one.builtin.name())
    });
    located.chain(builtins).collect()
}

fn named(name: &str) -> Varying {
    Varying {
        name: name.to_owned(),
        builtin: None,
        location: None,
        component: None,
        ty: None,
        semantic: None,
        output_name: None,
        declared_semantic: None,
        blend_source: None,
        used: true,
    }
}

/// Gives the inputs, or the outputs, the names and semantics that the writer has chosen.
pub(super) fn add_names(
    varyings: &mut [Varying],
    written: &[backend::Varying],
    direction: Direction,
) {
    let mut previous = None;
    let mut repeats = 0;
    for varying in varyings {
        let holds = |element: &&backend::Varying| {
            element.direction == direction
                && element.location == varying.location
                && element.builtin.map(|builtin| builtin.name()) == varying.builtin.as_deref()
        };
        // The two sources of dual-source blending lie at one location, in two elements.
        let place = varying.location.zip(varying.component);
        repeats = if place.is_some() && place == previous {
            repeats + 1
        } else {
            0
        };
        previous = place;
        if let Some(element) = written.iter().filter(holds).nth(repeats) {
            varying.semantic.clone_from(&element.semantic);
            varying.output_name.clone_from(&element.output_name);
        }
    }
}
