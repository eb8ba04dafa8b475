//! Gathers reflection as a module goes through the pipeline, since each step forgets something.

use std::collections::BTreeSet;

use orchil_core_backend::{self as backend, Written};
use orchil_core_ir::{FunctionId, Module, TypeId};
use orchil_core_transform::bindings::Origin;
use orchil_core_transform::shader_io::{Direction, StageInterface};

use super::declared::{self, Declared};
use super::structs::StructTable;
use super::{Details, Reflection, VERSION, Varying, constants, names};
use crate::backends::DynBackend;
use crate::entry_point::{Entry, entry_points};
use crate::{Error, Options, SlotClass};

pub(crate) struct Draft {
    reflection: Reflection,
    constants: Vec<constants::Pending>,
    declared: Vec<Declared>,
}

impl Draft {
    /// Starts from the shader as it has been read.
    pub(crate) fn new(module: &Module, entry: Entry, options: &Options) -> Self {
        let entry_point = entry.describe(module);
        let reflection = Reflection {
            version: VERSION,
            format: options.format,
            backend: options.format_name().to_owned(),
            output_name: entry_point.name.clone(),
            entry_point,
            entry_points: entry_points(module),
            workgroup_size: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            resources: Vec::new(),
            structs: Vec::new(),
            constants: Vec::new(),
            renamed: Vec::new(),
            hlsl: None,
            msl: None,
            details: Details::new(),
        };
        Self {
            reflection,
            constants: constants::declared(module, options),
            declared: Vec::new(),
        }
    }

    /// Adds what core IR says of the entry point.
    pub(crate) fn note_core(&mut self, module: &Module, entry: FunctionId) -> Result<(), Error> {
        let interface = StageInterface::of(module, entry)?;
        self.reflection.workgroup_size = constants::workgroup_size(module)?;
        self.reflection.inputs = varyings(module, &interface, Direction::Input);
        self.reflection.outputs = varyings(module, &interface, Direction::Output);
        self.declared = Declared::all(module);
        Ok(())
    }

    /// Adds what the writer has decided.
    pub(crate) fn finish(
        mut self,
        module: &Module,
        written: Written,
        backend: &dyn DynBackend,
    ) -> Reflection {
        self.note_resources(module, &written, backend.slot_classes());
        let mut reflection = self.reflection;
        reflection.output_name = written.entry_name.unwrap_or(reflection.output_name);
        if let Some(names) = &written.names {
            reflection.renamed = names::renamed(module, names);
            if let Some(entry) = module.entry_points().last() {
                reflection.output_name = names.function(entry).to_string();
            }
        }
        add_names(&mut reflection.inputs, &written.varyings, Direction::Input);
        add_names(
            &mut reflection.outputs,
            &written.varyings,
            Direction::Output,
        );
        reflection.details = written.details;
        if let Some(typed) = written.typed_details {
            reflection.hlsl = typed.downcast_ref().cloned();
            reflection.msl = typed.downcast_ref().cloned();
        }
        let open = written.open_constants.as_deref();
        let settle = |constant: constants::Pending| constant.settle(module, open);
        reflection.constants = self.constants.into_iter().map(settle).collect();
        reflection
    }

    fn note_resources(&mut self, module: &Module, written: &Written, classes: &[SlotClass]) {
        let keeps_interface = written.keeps_declarations;
        let mut unplaced: BTreeSet<_> = self.declared.iter().map(|one| one.variable).collect();
        let mut structs = StructTable::default();
        for placed in &written.resources {
            let placement = &placed.placement;
            let was_used = unplaced.remove(&placement.variable);
            if keeps_interface && !was_used && !matches!(placement.origin, Origin::Supplied(_)) {
                continue;
            }
            let mut resource = Declared::of(placement).describe(module, &mut structs);
            let name = (written.names.as_ref()).map(|names| names.value(placement.variable));
            let name = placed.output_name.as_deref().or(name);
            resource.output_name = name.filter(|name| !name.is_empty()).map(String::from);
            resource.details = placed.details.clone();
            resource.slot = Some(declared::slot(placement, classes));
            resource.displaced_by = placement.displaced_by.as_deref().map(String::from);
            self.reflection.resources.push(resource);
        }
        self.declared.sort_by_key(|one| one.origin);
        for declared in &self.declared {
            if keeps_interface && unplaced.contains(&declared.variable) {
                let resource = declared.describe(module, &mut structs);
                self.reflection.resources.push(resource);
            }
        }
        self.reflection.structs = structs.structs;
    }
}

/// Locations in ascending order, then builtins.
fn varyings(module: &Module, interface: &StageInterface, direction: Direction) -> Vec<Varying> {
    let mut located: Vec<_> = match direction {
        Direction::Input => interface.inputs.iter().collect(),
        Direction::Output => interface.outputs.iter().collect(),
    };
    located.sort_by_key(|one| (one.location, one.component));
    let located = located.into_iter().map(|one| Varying {
        name: one.name.to_string(),
        builtin: None,
        location: Some(one.location),
        component: Some(one.component),
        ty: Some(module.type_text(TypeId::vector(one.ty.scalar, one.ty.width))),
        semantic: None,
        output_name: None,
    });
    let builtins = interface.builtins.iter();
    let builtins = builtins.filter(|one| one.direction == direction);
    let builtins = builtins.map(|one| Varying {
        name: one.builtin.to_string(),
        builtin: Some(one.builtin.to_string()),
        location: None,
        component: None,
        ty: None,
        semantic: None,
        output_name: None,
    });
    located.chain(builtins).collect()
}

/// Gives the inputs, or the outputs, the names and semantics that the writer has chosen.
fn add_names(varyings: &mut [Varying], written: &[backend::Varying], direction: Direction) {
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
