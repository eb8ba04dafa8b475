//! The entry point's signature, and the module's variables, which it declares.

use orchil_core_ir::{
    AddressSpace, DialectAttribute, EntryPoint, ModeFlags, Pointer, Stage, Type, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::Direction;
use orchil_core_transform::text::Syntax;

use super::Printer;
use crate::dialect::{CONSTANT, RASTER_ORDER_GROUP, STAGE_OBJECT, VARIABLE_SIZE};

impl<'m> Printer<'m> {
    pub(super) fn signature(&self) -> Option<&'m EntryPoint> {
        self.module[self.entry].entry_point.as_deref()
    }

    pub(super) fn stage(&self) -> Stage {
        self.signature().map_or(Stage::Compute, |it| it.stage)
    }

    pub(super) fn has_mode(&self, mode: ModeFlags) -> bool {
        self.signature()
            .is_some_and(|it| it.modes.flags.contains(mode))
    }

    pub(super) fn has_dialect_mode(&self, mode: &DialectAttribute) -> bool {
        let mut modes = self
            .signature()
            .into_iter()
            .flat_map(|it| &it.modes.dialect);
        modes.any(|it| it.attribute == mode)
    }

    /// The module's variables that the entry point declares, with their types.
    fn variables(&self) -> impl Iterator<Item = (ValueId, Pointer)> + use<'m> {
        let module = self.module;
        let is_declared =
            |&var: &ValueId| module.attributes(var).dialect_value(&CONSTANT).is_none();
        let vars = module.module_vars().filter(is_declared);
        vars.filter_map(|var| Some((var, module.pointer(var)?)))
    }

    pub(super) fn entry_point(&mut self) -> Result<(), Error> {
        let module = self.module;
        if let Some([x, y, z]) = crate::raise::threadgroup_size(module, self.entry) {
            self.code.push("// Threads per threadgroup: ").integer(x);
            self.code
                .push(" x ")
                .integer(y)
                .push(" x ")
                .integer(z)
                .push("\n");
            let threads = x.saturating_mul(y).saturating_mul(z);
            if !self.has_dialect_mode(&VARIABLE_SIZE) {
                self.code.push("[[max_total_threads_per_threadgroup(");
                self.code.integer(threads).push(")]]\n");
            }
        }
        if self.has_mode(ModeFlags::EARLY_FRAGMENT_TESTS) {
            self.code.push("[[early_fragment_tests]]\n");
        }
        self.code.push(match self.stage() {
            Stage::Vertex => "vertex ",
            Stage::Fragment => "fragment ",
            Stage::Task => "[[object]] ",
            Stage::Mesh => "[[mesh]] ",
            _ => "kernel ",
        });
        self.ty(module[self.entry].return_type)?;
        self.code.push(" ").function_name(self.entry).push("(");

        let mut resources: Vec<_> = self
            .variables()
            .filter(|(_, it)| is_resource(*it))
            .collect();
        resources.sort_by_key(|&(var, it)| (self.slot_class(it), module.attributes(var).binding));
        let is_long = module.params(self.entry).len() + resources.len() > 1;
        let mut separator = if is_long { "\n    " } else { "" };
        for &param in module.params(self.entry) {
            self.code.push(std::mem::replace(&mut separator, ",\n    "));
            let ty = module.ty(param);
            self.declarator(param, ty)?;
            let attributes = module.attributes(param);
            match module.types.as_struct(ty) {
                Some(_) => _ = self.code.push(" [[stage_in]]"),
                None if attributes.dialect_value(&STAGE_OBJECT).is_some() => {}
                None => self.io_attributes(attributes, Direction::Input, ty),
            }
        }
        for (var, pointer) in resources {
            self.code.push(std::mem::replace(&mut separator, ",\n    "));
            self.resource(var, pointer)?;
        }
        self.code.push(")");
        Ok(())
    }

    fn slot_class(&self, resource: Pointer) -> &'static str {
        let types = &self.module.types;
        match types[types.innermost(resource.pointee)] {
            Type::Image(_) => "texture",
            Type::Sampler(_) => "sampler",
            _ => "buffer",
        }
    }

    fn resource(&mut self, var: ValueId, pointer: Pointer) -> Result<(), Error> {
        let (class, attributes) = (self.slot_class(pointer), self.module.attributes(var));
        let ty = match pointer.space {
            AddressSpace::Handle => pointer.pointee,
            _ => self.module.ty(var),
        };
        self.declarator(var, ty)?;
        if pointer.space == AddressSpace::TaskPayload {
            self.code.push(" [[payload]]");
            return Ok(());
        }
        let slot = attributes.binding.unwrap_or_default().binding;
        self.code
            .push(" [[")
            .push(class)
            .push("(")
            .integer(slot)
            .push(")");
        if let Some(group) = attributes.dialect_value(&RASTER_ORDER_GROUP) {
            self.code
                .push(", raster_order_group(")
                .integer(group)
                .push(")");
        }
        self.code.push("]]");
        Ok(())
    }

    /// Declares the private and workgroup variables.
    pub(super) fn entry_locals(&mut self) -> Result<(), Error> {
        let module = self.module;
        for (var, pointer) in self.variables().filter(|(_, it)| !is_resource(*it)) {
            let is_shared = pointer.space == AddressSpace::Workgroup;
            self.code
                .line()
                .push(if is_shared { "threadgroup " } else { "" });
            self.declarator(var, pointer.pointee)?;
            match module
                .def(var)
                .and_then(|inst| module.operands(inst).first())
            {
                Some(&initial) => {
                    self.code.push(" = ");
                    self.value(initial)?;
                }
                None if is_shared || !module.types.is_data(pointer.pointee) => {}
                None => _ = self.code.push(" = {}"),
            }
            self.code.push(";\n");
        }
        Ok(())
    }
}

/// Whether a variable is a parameter of the entry point.
fn is_resource(pointer: Pointer) -> bool {
    pointer.space.is_buffer()
        || matches!(
            pointer.space,
            AddressSpace::Handle | AddressSpace::TaskPayload
        )
}
