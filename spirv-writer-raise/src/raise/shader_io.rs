//! Makes inputs and outputs module-scope variables again.
//!
//! ```text
//! %main = @fragment func(%uv:f32 [@location(0)]):u32 [@sample_mask] { .. }
//! ```
//!
//! becomes
//!
//! ```text
//! %uv:ptr<in, f32> = var [@location(0)]
//! %mask:ptr<out, array<u32, 1>> = var [@sample_mask]
//! %main = @fragment func():void {
//!   %1:f32 = load %uv
//!   %2:u32 = call %main_inner, %1
//!   %3:ptr<out, u32> = access %mask, 0u
//!   store %3, %2
//! }
//! ```

use orchil_core_ir::{AddressSpace, Builder, Builtin, ModeFlags, Module, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{
    self, Features, Io, Options, Parameter, Returned, ShaderIoBackendState,
};

pub(super) fn run(module: &mut Module, options: &Options, keeps_blocks: bool) -> Result<(), Error> {
    shader_io::run(module, options, |_| {
        Box::new(Variables {
            keeps_blocks,
            ..Variables::default()
        })
    })
}

/// The variable of one input or output.
#[derive(Clone, Copy)]
struct Variable {
    pointer: ValueId,
    /// Whether the value is the one element of an array.
    is_wrapped: bool,
}

impl Variable {
    fn declare(b: &mut Builder<'_>, space: AddressSpace, io: Io) -> Self {
        let is_wrapped = io.is(Builtin::SampleMask);
        let ty = match io.vertices.or(is_wrapped.then_some(1)) {
            Some(length) => b.module.types.array(io.ty, length),
            None => io.ty,
        };
        Self {
            pointer: b.module_var(io.name, space, ty, io.attributes),
            is_wrapped,
        }
    }

    fn place(self, b: &mut Builder<'_>) -> ValueId {
        match self.is_wrapped {
            true => b.access(self.pointer, [0u32]),
            false => self.pointer,
        }
    }
}

#[derive(Default)]
struct Variables {
    inputs: Vec<Variable>,
    outputs: Vec<Variable>,
    keeps_blocks: bool,
}

impl ShaderIoBackendState for Variables {
    fn add_input(&mut self, b: &mut Builder<'_>, input: Io) -> Result<(), Error> {
        self.inputs
            .push(Variable::declare(b, AddressSpace::Input, input));
        Ok(())
    }

    fn add_output(&mut self, b: &mut Builder<'_>, output: Io) -> Result<(), Error> {
        self.outputs
            .push(Variable::declare(b, AddressSpace::Output, output));
        Ok(())
    }

    fn finalize_inputs(&mut self, _: &mut Builder<'_>) -> Result<Vec<Parameter>, Error> {
        Ok(Vec::new())
    }

    fn finalize_outputs(&mut self, _: &mut Builder<'_>) -> Result<Option<Returned>, Error> {
        Ok(None)
    }

    fn get_input(&mut self, b: &mut Builder<'_>, index: usize) -> Result<ValueId, Error> {
        let place = self.inputs[index].place(b);
        Ok(b.load(place))
    }

    fn set_output(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        value: ValueId,
    ) -> Result<(), Error> {
        let place = self.outputs[index].place(b);
        b.store(place, value);
        Ok(())
    }

    fn keeps_blocks(&self) -> bool {
        self.keeps_blocks
    }

    fn features(&self) -> Features {
        Features::all()
    }

    fn float_controls(&self) -> ModeFlags {
        ModeFlags::all()
    }

    fn keeps_variables(&self) -> bool {
        true
    }
}
