//! The heads of functions, and the attributes of inputs and outputs.

use orchil_core_ir::{AttributeFlags, Attributes, Builtin, Extent, FunctionId, Stage, TypeId};
use orchil_core_transform::Error;

use super::Printer;
use crate::builtins;

impl Printer<'_> {
    pub(super) fn signature(&mut self, function: FunctionId) -> Result<(), Error> {
        let module = self.module;
        let entry = module[function].entry_point.as_deref();
        if let Some(entry) = entry {
            self.code.push("@").push(entry.stage.name());
            if entry.stage == Stage::Compute {
                self.workgroup_size(entry.modes.workgroup_size.unwrap_or([Extent::Fixed(1); 3]))?;
            }
            self.code.push("\n");
        }
        self.code.push("fn ").function_name(function).push("(");
        let params = module.params(function);
        let has_own_lines = entry.is_some() && params.len() > 1;
        for (index, &param) in params.iter().enumerate() {
            self.code.push(match (has_own_lines, index) {
                (true, 0) => "\n    ",
                (true, _) => ",\n    ",
                (false, 0) => "",
                (false, _) => ", ",
            });
            self.io_attributes(module.attributes(param));
            self.code.name(param).push(": ");
            self.ty(module.ty(param))?;
        }
        self.code.push(if has_own_lines { ",\n)" } else { ")" });
        if module[function].return_type != TypeId::VOID {
            self.code.push(" -> ");
            self.io_attributes(entry.map_or(Attributes::NONE, |entry| &entry.output));
            self.ty(module[function].return_type)?;
        }
        Ok(())
    }

    fn workgroup_size(&mut self, axes: [Extent; 3]) -> Result<(), Error> {
        let last = axes.iter().rposition(|&axis| axis != Extent::Fixed(1));
        for (index, &axis) in axes[..=last.unwrap_or(0)].iter().enumerate() {
            (self.code).push(if index == 0 {
                " @workgroup_size("
            } else {
                ", "
            });
            self.extent(axis)?;
        }
        self.code.push(")");
        Ok(())
    }

    /// Prints each attribute with a space after it.
    pub(super) fn io_attributes(&mut self, attributes: &Attributes) {
        let code = &mut self.code;
        if let Some(name) = attributes.builtin.and_then(builtins::name) {
            code.push("@builtin(").push(name).push(") ");
            if attributes.builtin == Some(Builtin::Position)
                && attributes.flags.contains(AttributeFlags::INVARIANT)
            {
                code.push("@invariant ");
            }
        }
        let Some(location) = attributes.location else {
            return;
        };
        code.push("@location(").integer(location).push(") ");
        if let Some(source) = attributes.blend_source {
            code.push("@blend_src(").integer(source).push(") ");
        }
        if let Some(interpolation) = builtins::interpolation(attributes) {
            code.push("@interpolate(").push(&interpolation).push(") ");
        }
    }
}
