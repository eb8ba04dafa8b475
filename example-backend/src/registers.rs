//! Slate's way to pass inputs and outputs: location `n` is element `n` of an array of registers.
//! A vertex shader returns its position in one more register, after all the others.
//!
//! ```text
//! %main = @fragment func(%uv:vec2<f32> [@location(1)]):f32 [@location(0)]
//! ```
//!
//! gets a wrapper with the signature
//!
//! ```text
//! %main = @fragment func(%inputs:array<vec4<f32>, 2> [@location(0)]):array<vec4<f32>, 1> [@location(0)]
//! ```

use orchil_core_ir::{
    Attributes, Builder, Builtin, Class, FunctionId, Scalar, Stage, TypeId, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{EntryInfo, Io, Parameter, Returned, ShaderIoBackendState};

use crate::lacks;

const REGISTER: TypeId = TypeId::vector(Scalar::F32, 4);

/// Where one input or output lies.
struct Slot {
    register: u32,
    lanes: Vec<u8>,
    /// What an output has been set to.
    value: Option<ValueId>,
}

/// The state for one entry point.
pub(crate) struct Registers {
    stage: Stage,
    wrapper: FunctionId,
    inputs: Vec<Slot>,
    outputs: Vec<Slot>,
    /// Which of the outputs is the position.
    position: Option<usize>,
}

impl Registers {
    pub(crate) fn new(entry: &EntryInfo) -> Self {
        Self {
            stage: entry.stage,
            wrapper: entry.wrapper,
            inputs: Vec::new(),
            outputs: Vec::new(),
            position: None,
        }
    }
}

fn slot(io: &Io) -> Result<Slot, Error> {
    let (attributes, width) = (&io.attributes, io.ty.width());
    let is_plain = Class::of(Scalar::F32).matches(io.ty, width)
        && attributes.interpolation.is_none()
        && attributes.sampling.is_none()
        && attributes.blend_source.is_none();
    let register = attributes.location.filter(|_| is_plain).ok_or_else(|| {
        lacks(format!(
            "`{}`, which is not plain floats at a location,",
            io.name
        ))
    })?;
    let first = attributes.component.unwrap_or(0) as u8;
    Ok(Slot {
        register,
        lanes: (first..first + width).collect(),
        value: None,
    })
}

/// The array that holds these slots, unless there are none.
fn array_for(b: &mut Builder<'_>, slots: &[Slot]) -> Option<TypeId> {
    let last = slots.iter().map(|slot| slot.register).max()?;
    Some(b.module.types.array(REGISTER, last + 1))
}

impl ShaderIoBackendState for Registers {
    fn add_input(&mut self, _: &mut Builder<'_>, input: Io) -> Result<(), Error> {
        self.inputs.push(slot(&input)?);
        Ok(())
    }

    fn add_output(&mut self, _: &mut Builder<'_>, mut output: Io) -> Result<(), Error> {
        if output.is(Builtin::Position) {
            self.position = Some(self.outputs.len());
            // It moves once all outputs are known.
            output.attributes.location = Some(0);
        }
        self.outputs.push(slot(&output)?);
        Ok(())
    }

    fn finalize_inputs(&mut self, b: &mut Builder<'_>) -> Result<Vec<Parameter>, Error> {
        if !matches!(self.stage, Stage::Vertex | Stage::Fragment) {
            return Err(lacks(format!("a {} shader", self.stage)));
        }
        let parameter = array_for(b, &self.inputs).map(|ty| Parameter {
            name: "inputs".into(),
            ty,
            attributes: Attributes::location(0),
        });
        Ok(Vec::from_iter(parameter))
    }

    fn finalize_outputs(&mut self, b: &mut Builder<'_>) -> Result<Option<Returned>, Error> {
        if let Some(position) = self.position {
            let others = self
                .outputs
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != position);
            let free = others.map(|(_, slot)| slot.register + 1).max();
            self.outputs[position].register = free.unwrap_or(0);
        }
        let attributes = Attributes::location(0);
        Ok(array_for(b, &self.outputs).map(|ty| Returned { ty, attributes }))
    }

    fn get_input(&mut self, b: &mut Builder<'_>, index: usize) -> Result<ValueId, Error> {
        let slot = &self.inputs[index];
        let inputs = b.module.params(self.wrapper)[0];
        let register = b.access(inputs, [slot.register]);
        Ok(b.swizzle(register, &slot.lanes))
    }

    fn set_output(
        &mut self,
        _: &mut Builder<'_>,
        index: usize,
        value: ValueId,
    ) -> Result<(), Error> {
        self.outputs[index].value = Some(value);
        Ok(())
    }

    fn make_return_value(&mut self, b: &mut Builder<'_>) -> Result<Option<ValueId>, Error> {
        let Some(ty) = array_for(b, &self.outputs) else {
            return Ok(None);
        };
        let zero = b.module.zero(ty);
        let outputs = b.var(ty, Some(zero));
        b.named("outputs", outputs);
        for slot in &self.outputs {
            let Some(value) = slot.value else { continue };
            for (component, &lane) in (0..).zip(&slot.lanes) {
                let place = b.access(outputs, [slot.register, lane.into()]);
                let component = b.swizzle(value, &[component]);
                b.store(place, component);
            }
        }
        Ok(Some(b.load(outputs)))
    }
}
