//! Gathers reflection as a module goes through the pipeline, since each step forgets something.

use std::collections::BTreeSet;

use orchil_core_ir::{FunctionId, Module, TypeId};
use orchil_core_transform::bindings::Origin;
use orchil_core_transform::shader_io::{Direction, StageInterface};

use super::declared::{self, Declared};
use super::structs::StructTable;
use super::{Msl, Reflection, VERSION, Varying, constants, hlsl, names};
use crate::entry_point::{Entry, entry_points};
use crate::writers::{Details, Written};
use crate::{Error, Format, Options};

pub(crate) struct Draft {
    reflection: Reflection,
    constants: Vec<constants::Pending>,
    declared: Vec<Declared>,
}

impl Draft {
    /// Starts from the shader as it has been read.
    pub(crate) fn new(module: &Module, entry: Entry, options: &Options) -> Self {
        let entry_point = entry.describe(module);
        // IR text shows the shader before a writer has renamed anything.
        let new_name = (options.entry_name.as_ref()).filter(|_| options.format != Format::Ir);
        let reflection = Reflection {
            version: VERSION,
            format: options.format,
            output_name: new_name.unwrap_or(&entry_point.name).clone(),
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
        written: &Written,
        options: &Options,
    ) -> Reflection {
        self.note_resources(module, written, options.format);
        let mut reflection = self.reflection;
        if let Some(names) = &written.names {
            reflection.renamed = names::renamed(module, names);
            if let Some(entry) = module.entry_points().last() {
                reflection.output_name = names.function(entry).to_string();
            }
        }
        match &written.details {
            Details::Hlsl { report, signature } => {
                let (stage, name) = (reflection.entry_point.stage, &reflection.output_name);
                reflection.hlsl = Some(hlsl::compilation(report, stage, name, options));
                hlsl::add_semantics(&mut reflection.inputs, signature, Direction::Input);
                hlsl::add_semantics(&mut reflection.outputs, signature, Direction::Output);
            }
            Details::Msl(report) => {
                let lowest_version = report.lowest_version;
                reflection.msl = Some(Msl { lowest_version });
            }
            Details::None => {}
        }
        let settle = |constant: constants::Pending| constant.settle(module, &written.details);
        reflection.constants = self.constants.into_iter().map(settle).collect();
        reflection
    }

    fn note_resources(&mut self, module: &Module, written: &Written, format: Format) {
        // These formats keep unused variables, and give push constants no place.
        let keeps_interface = matches!(format, Format::Spirv | Format::Ir);
        let mut unplaced: BTreeSet<_> = self.declared.iter().map(|one| one.variable).collect();
        let mut structs = StructTable::default();
        for placement in &written.resources {
            let was_used = unplaced.remove(&placement.variable);
            if keeps_interface && !was_used && !matches!(placement.origin, Origin::Supplied(_)) {
                continue;
            }
            let mut resource = Declared::of(placement).describe(module, &mut structs);
            let name = (written.names.as_ref()).map(|names| names.value(placement.variable));
            resource.output_name = name.filter(|name| !name.is_empty()).map(String::from);
            resource.slot = Some(declared::slot(placement, format));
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
    });
    located.chain(builtins).collect()
}
