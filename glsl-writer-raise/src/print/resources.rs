//! Blocks, samplers and images.

use orchil_core_ir::{
    Access, AddressSpace, AttributeFlags, Attributes, Image, TexelFormat, TypeId, ValueId,
};

use super::interface::Layout;
use super::{Printed, Printer};
use crate::dialect::features::BINDINGS;
use crate::dialect::{PLAIN_UNIFORM, READ_ONLY, ROW_MAJOR, STD430, WRITE_ONLY, is_marked};

const MEMORY_QUALIFIERS: [(AttributeFlags, &str); 3] = [
    (AttributeFlags::COHERENT, "coherent "),
    (AttributeFlags::VOLATILE, "volatile "),
    (AttributeFlags::RESTRICT, "restrict "),
];

fn format_name(format: TexelFormat) -> &'static str {
    match format {
        TexelFormat::R11fG11fB10f => "r11f_g11f_b10f",
        TexelFormat::Rgb10A2 => "rgb10_a2",
        TexelFormat::Rgb10a2ui => "rgb10_a2ui",
        _ => format.name(),
    }
}

impl Printer<'_> {
    pub(super) fn resources(&mut self) -> Printed {
        let module = self.module;
        for var in module.module_vars() {
            if module.space(var).is_some_and(AddressSpace::is_buffer) {
                self.code.paragraph();
                match is_marked(module.attributes(var), &PLAIN_UNIFORM) {
                    true => self.plain_uniform(var)?,
                    false => self.block(var)?,
                }
            }
        }
        self.code.paragraph();
        for var in module.module_vars_in(AddressSpace::Handle) {
            let element = module.types.innermost(module.content_ty(var));
            self.image_variable(var, module.types.as_image(element))?;
        }
        Ok(())
    }

    fn binding(&self, layout: &mut Layout, attributes: &Attributes) {
        let place = attributes.binding.filter(|_| self.version.has(&BINDINGS));
        layout.number("binding", place.map(|place| place.binding));
    }

    fn memory_qualifiers(&mut self, attributes: &Attributes) {
        for (flag, keyword) in MEMORY_QUALIFIERS {
            if attributes.flags.contains(flag) {
                self.code.push(keyword);
            }
        }
    }

    /// Prints the name that a declaration ends with.
    fn instance(&mut self, var: ValueId, ty: TypeId) -> Printed {
        self.code.push(" ").name(var);
        self.array_suffix(ty)?;
        self.code.push(";\n");
        Ok(())
    }

    fn plain_uniform(&mut self, var: ValueId) -> Printed {
        let rows = self.module.types.element(self.module.content_ty(var), 0);
        self.code.push("uniform vec4");
        self.instance(var, rows.unwrap_or(TypeId::VOID))
    }

    fn block(&mut self, var: ValueId) -> Printed {
        let (module, attributes) = (self.module, self.module.attributes(var));
        let block = module.types.innermost(module.content_ty(var));
        let mut layout = Layout::default();
        layout.word(Some(if is_marked(attributes, &STD430) {
            "std430"
        } else {
            "std140"
        }));
        self.binding(&mut layout, attributes);
        layout.print(&mut self.code);
        match module.pointer(var) {
            Some(pointer) if pointer.space == AddressSpace::Storage => {
                self.memory_qualifiers(attributes);
                self.code.push(match pointer.access {
                    Access::Read => "readonly buffer ",
                    _ => "buffer ",
                });
            }
            _ => _ = self.code.push("uniform "),
        }
        self.code.struct_name(block).open();
        for index in 0..module.types.members(block).len() {
            self.code.line();
            if is_marked(attributes.member(index), &ROW_MAJOR) {
                self.code.push("layout(row_major) ");
            }
            self.member(block, index)?;
        }
        self.code.close();
        self.instance(var, module.content_ty(var))
    }

    /// Stages that share a uniform must agree on its precision, so that is always high.
    fn image_variable(&mut self, var: ValueId, image: Option<Image>) -> Printed {
        let (ty, attributes) = (self.module.content_ty(var), self.module.attributes(var));
        let storage = image.filter(|it| it.usage != orchil_core_ir::ImageUsage::Sampled);
        let mut layout = Layout::default();
        layout.word(storage.and_then(|image| image.format).map(format_name));
        self.binding(&mut layout, attributes);
        layout.print(&mut self.code);
        self.code.push("uniform ");
        if storage.is_some() {
            self.memory_qualifiers(attributes);
        }
        for (mark, keyword) in [(&READ_ONLY, "readonly "), (&WRITE_ONLY, "writeonly ")] {
            if is_marked(attributes, mark) {
                self.code.push(keyword);
            }
        }
        self.code
            .push(if self.version.is_es() { "highp " } else { "" });
        self.element_type(ty)?;
        self.instance(var, ty)
    }
}
