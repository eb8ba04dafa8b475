//! Gathers reflection as a module goes through the pipeline, since each step forgets something.

use std::collections::BTreeSet;

use orchil_core_backend::Written;
use orchil_core_ir::{FunctionId, Module};
use orchil_core_transform::bindings::{Origin, Placement};
use orchil_core_transform::shader_io::{Direction, StageInterface};

use super::declared::{self, Declared};
use super::execution::Execution;
use super::structs::StructTable;
use super::varyings::{self, Unused, add_names};
use super::{Details, Memory, Modes, Reflection, ResourceKind, VERSION, constants, names};
use crate::backends::DynBackend;
use crate::entry_point::{Entry, entry_points};
use crate::{Error, Options, SlotClass};

pub(crate) struct Draft {
    reflection: Reflection,
    constants: Vec<constants::Pending>,
    /// In the order of their origins.
    declared: Vec<Declared>,
    unused: Unused,
}

impl Draft {
    /// Starts from the shader as it has been read and validated.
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
            workgroup_size_ids: constants::workgroup_size_ids(module, entry),
            modes: Modes::default(),
            memory: Memory::default(),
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
            constants: constants::declared(module, options, &[entry]),
            declared: Declared::all(module),
            unused: Unused::of(module, entry),
        }
    }

    /// Adds what core IR says of the entry point.
    pub(crate) fn note_core(&mut self, module: &Module, entry: FunctionId) -> Result<(), Error> {
        let interface = StageInterface::of(module, entry)?;
        let describe = |direction| varyings::describe(module, &interface, &self.unused, direction);
        self.reflection.inputs = describe(Direction::Input);
        self.reflection.outputs = describe(Direction::Output);
        let execution = Execution::of(module);
        self.reflection.workgroup_size = execution.workgroup_size;
        self.reflection.modes = execution.modes;
        self.reflection.memory = execution.memory;
        self.declared.retain_mut(|declared| {
            declared.note_use(module);
            // Specialization may have fixed the lengths of its arrays.
            declared.pointer = module
                .pointer(declared.variable)
                .unwrap_or(declared.pointer);
            declared.usage.is_some()
        });
        self.declared.sort_by_key(|one| one.origin);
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

    /// The declared resource that a placed variable comes from. Where several share a binding, it is
    /// the same variable, or else the one whose name starts the placed variable's name.
    fn source_of(&self, module: &Module, placement: &Placement) -> Option<&Declared> {
        let start = (self.declared).partition_point(|one| one.origin < placement.origin);
        let aliases = self.declared[start..].iter();
        let aliases = aliases.take_while(|one| one.origin == placement.origin);
        let likeness = |one: &&Declared| {
            let is_prefix = placement.name.starts_with(&*one.name);
            (
                one.variable == placement.variable,
                is_prefix.then_some(one.name.len()),
            )
        };
        aliases
            .filter(|one| one.can_become(module, placement))
            .max_by_key(likeness)
    }

    fn note_resources(&mut self, module: &Module, written: &Written, classes: &[SlotClass]) {
        let keeps_interface = written.keeps_declarations;
        let mut unplaced: BTreeSet<_> = self.declared.iter().map(|one| one.variable).collect();
        let mut structs = StructTable::default();
        let placements = written.resources.iter().map(|one| &one.placement);
        let comparing = placements.filter(|one| declared::is_comparison_sampler(module, one));
        let comparing: BTreeSet<Origin> = comparing.map(|one| one.origin).collect();
        for placed in &written.resources {
            let placement = &placed.placement;
            let was_used = unplaced.contains(&placement.variable);
            if keeps_interface && !was_used && !matches!(placement.origin, Origin::Supplied(_)) {
                continue;
            }
            let declared = match self.source_of(module, placement) {
                Some(source) => {
                    unplaced.remove(&source.variable);
                    source.placed(module, placement)
                }
                None => Declared::added(module, placement),
            };
            let mut resource = declared.describe(module, &mut structs);
            // A sampler that is used both ways may have become two, each of which has its own type.
            if comparing.contains(&placement.origin) {
                resource.kind = declared.kind;
            }
            let name = (written.names.as_ref()).map(|names| names.value(placement.variable));
            let name = placed.output_name.as_deref().or(name);
            resource.output_name = name.filter(|name| !name.is_empty()).map(String::from);
            resource.details = placed.details.clone();
            resource.slot = Some(declared::slot(placement, classes));
            resource.displaced_by = placement.displaced_by.as_deref().map(String::from);
            self.reflection.resources.push(resource);
        }
        for declared in &self.declared {
            // An attachment that is fetched from the framebuffer has no slot, but is still read.
            let is_kept = keeps_interface || declared.kind == ResourceKind::InputAttachment;
            if is_kept && unplaced.contains(&declared.variable) {
                let resource = declared.describe(module, &mut structs);
                self.reflection.resources.push(resource);
            }
        }
        self.reflection.structs = structs.structs;
    }
}
