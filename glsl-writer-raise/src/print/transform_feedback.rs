//! Where outputs are captured.

use orchil_core_ir::{AddressSpace, Attributes, ValueId};
use smallvec::SmallVec;

use super::interface::Layout;
use super::{Printed, Printer};
use crate::dialect::builtins::is_in_vertex_block;

impl Layout {
    /// Adds the buffer that an output is captured in, if it is captured.
    pub(super) fn xfb_buffer(&mut self, output: &Attributes) {
        if output.xfb_offset.is_some() {
            self.number("xfb_buffer", output.xfb_buffer);
            self.number("xfb_stride", output.xfb_stride);
        }
    }
}

impl Printer<'_> {
    /// Declares `gl_PerVertex` anew if a member of it is captured, and then gives its members.
    pub(super) fn captured_builtins(&mut self) -> Printed<SmallVec<[ValueId; 4]>> {
        let module = self.module;
        let is_member = |&var: &ValueId| {
            module
                .attributes(var)
                .builtin
                .is_some_and(is_in_vertex_block)
        };
        let members: SmallVec<_> = module
            .module_vars_in(AddressSpace::Output)
            .filter(is_member)
            .collect();
        let mut all = members.iter().map(|&var| module.attributes(var));
        let Some(captured) = all.find(|it| it.xfb_offset.is_some()) else {
            return Ok(SmallVec::new());
        };
        let mut layout = Layout::default();
        layout.xfb_buffer(captured);
        layout.print(&mut self.code);
        self.code.push("out gl_PerVertex").open();
        for &var in &members {
            let mut layout = Layout::default();
            layout.number("xfb_offset", module.attributes(var).xfb_offset);
            layout.print(self.code.line());
            if self.is_invariant(var) {
                self.code.push("invariant ");
            }
            self.element_type(module.content_ty(var))?;
            self.code.push(" ").name(var);
            self.array_suffix(module.content_ty(var))?;
            self.code.push(";\n");
        }
        self.code.close().push(";\n");
        Ok(members)
    }
}
