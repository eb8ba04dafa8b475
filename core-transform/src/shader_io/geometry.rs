//! A geometry shader's outputs become private, and are handed over at each emitted vertex.
//!
//! ```text
//! store %colour, %1      store %colour, %1
//! emit_vertex 0u     =>  %2:vec4<f32> = load %colour
//!                        <the backend sets its output to %2, and emits the vertex>
//! ```

use orchil_core_ir::{AddressSpace, Builder, Module, Op};

use super::declare::DeclaredVariable;
use super::driver::Driver;
use super::move_to_space;
use crate::Error;

impl Driver<'_> {
    pub(super) fn replace_emission(
        &mut self,
        module: &mut Module,
        outputs: &[DeclaredVariable],
    ) -> Result<(), Error> {
        for output in outputs {
            move_to_space(module, output.pointer, AddressSpace::Private);
        }
        for inst in self.find(module, |op| matches!(op, Op::EmitVertex | Op::EndPrimitive)) {
            let Some(stream) = module.constant_u32(module.operand(inst, 0)) else {
                return Err(Error::unsupported(
                    "a vertex stream that is not a constant",
                    "give the specialization constant a value",
                )
                .at(module, inst));
            };
            let b = &mut Builder::before(module, inst);
            match b.module.op(inst) {
                Op::EmitVertex => self.emit_vertex(b, outputs, stream)?,
                _ => self.state.end_primitive(b, stream)?,
            }
            module.destroy(inst);
            Error::check_growth(module)?;
        }
        Ok(())
    }

    fn emit_vertex(
        &mut self,
        b: &mut Builder<'_>,
        outputs: &[DeclaredVariable],
        stream: u32,
    ) -> Result<(), Error> {
        for output in outputs {
            for (leaf, index) in output.declared.known() {
                if leaf.io.attributes.stream.unwrap_or(0) != stream {
                    continue;
                }
                let pointer = super::part_of(b, output.pointer, &leaf.path);
                let value = b.load(pointer);
                let value = self.outgoing(b, leaf, value);
                self.state.set_output(b, index, value)?;
            }
        }
        self.state.emit_vertex(b, stream)
    }
}
