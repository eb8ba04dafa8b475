//! The state through which the shader IO driver reaches GLSL's global inputs and outputs.

use orchil_core_ir::{AddressSpace, Builder, Op, Stage, ValueId};
use orchil_core_transform::shader_io::{
    Features, InterpolationPoint, Io, LocationLayout, Parameter, Returned, ShaderIoBackendState,
};
use orchil_core_transform::{Error, part_of};

use super::builtins;
use super::located::Side;
use crate::Options;
use crate::dialect::builtins::is_in_vertex_block;

/// The inputs, or the outputs.
struct Variables<'o> {
    side: Side<'o>,
    ios: Vec<Io>,
    /// The variable of each input or output that has one to itself.
    own: Vec<Option<ValueId>>,
    layout: Option<LocationLayout>,
    /// The variable of each slot of the layout.
    slots: Vec<ValueId>,
}

impl<'o> Variables<'o> {
    fn new(stage: Stage, space: AddressSpace, options: &'o Options) -> Self {
        Self {
            side: Side {
                stage,
                space,
                options,
            },
            ios: Vec::new(),
            own: Vec::new(),
            layout: None,
            slots: Vec::new(),
        }
    }

    /// Builtin inputs are left out, since some are read from elsewhere.
    fn declare(&mut self, b: &mut Builder<'_>) {
        let side = self.side;
        self.layout = side.layout(&b.module.types, &self.ios);
        let slots = self.layout.iter().flat_map(LocationLayout::slots);
        self.slots = slots.map(|slot| side.declare(b, slot)).collect();
        let declare = |io: &Io| match io.attributes.builtin {
            Some(_) => (side.space == AddressSpace::Output)
                .then(|| builtins::declare(b, side.stage, side.space, io)),
            None => self.layout.is_none().then(|| side.declare(b, io)),
        };
        self.own = self.ios.iter().map(declare).collect();
    }

    /// Builds an input that has a location. `fetch` gives the value behind a pointer.
    fn read(
        &self,
        b: &mut Builder<'_>,
        index: usize,
        fetch: impl Fn(&mut Builder<'_>, ValueId) -> ValueId,
    ) -> ValueId {
        let io = &self.ios[index];
        if let Some(var) = self.own[index] {
            let value = fetch(b, var);
            if io.vertices.is_some() || b.ty(value) == io.ty {
                return value;
            }
            let narrowed = b.swizzle(value, &[0, 1, 2, 3][..io.ty.width().into()]);
            return b.bitcast(io.ty, narrowed);
        }
        let layout = self
            .layout
            .as_ref()
            .expect("an input has a variable or a slot");
        let of_vertex = |b: &mut Builder<'_>, vertex: &[u32]| {
            layout.read(b, index, io.ty, |b, slot| {
                let place = part_of(b, self.slots[slot], vertex);
                fetch(b, place)
            })
        };
        let Some(count) = io.vertices else {
            return of_vertex(b, &[]);
        };
        let vertices: Vec<ValueId> = (0..count).map(|vertex| of_vertex(b, &[vertex])).collect();
        let ty = b.module.types.array(io.ty, count);
        b.construct(ty, &vertices)
    }
}

pub(super) struct Globals<'o> {
    inputs: Variables<'o>,
    outputs: Variables<'o>,
    /// The outputs that have been set, and wait for the others of their location.
    waiting: Vec<Option<ValueId>>,
}

impl<'o> Globals<'o> {
    pub(super) fn new(stage: Stage, options: &'o Options) -> Self {
        Self {
            inputs: Variables::new(stage, AddressSpace::Input, options),
            outputs: Variables::new(stage, AddressSpace::Output, options),
            waiting: Vec::new(),
        }
    }

    fn store_slots(&mut self, b: &mut Builder<'_>) {
        let Some(layout) = &self.outputs.layout else {
            return;
        };
        for (slot, &var) in self.outputs.slots.iter().enumerate() {
            if let Some(value) = layout.compose(b, slot, |index| self.waiting[index]) {
                b.store(var, value);
            }
        }
        self.waiting.fill(None);
    }
}

impl ShaderIoBackendState for Globals<'_> {
    fn features(&self) -> Features {
        Features::TRANSFORM_FEEDBACK
    }

    fn add_input(&mut self, _: &mut Builder<'_>, input: Io) -> Result<(), Error> {
        if input.attributes.color.is_some() {
            let advice = "read an input attachment, with the option `framebuffer-fetch`";
            return Err(Error::unsupported(
                "a colour attachment as an input",
                advice,
            ));
        }
        self.inputs.ios.push(input);
        Ok(())
    }

    fn add_output(&mut self, _: &mut Builder<'_>, output: Io) -> Result<(), Error> {
        self.outputs.ios.push(output);
        self.waiting.push(None);
        Ok(())
    }

    fn finalize_inputs(&mut self, b: &mut Builder<'_>) -> Result<Vec<Parameter>, Error> {
        self.inputs.declare(b);
        Ok(Vec::new())
    }

    fn finalize_outputs(&mut self, b: &mut Builder<'_>) -> Result<Option<Returned>, Error> {
        self.outputs.declare(b);
        let own = self.outputs.ios.iter().zip(&self.outputs.own);
        for (io, own) in own.filter(|(io, _)| io.attributes.xfb_offset.is_some()) {
            if own.is_none()
                || io
                    .attributes
                    .builtin
                    .is_some_and(|it| !is_in_vertex_block(it))
            {
                return Err(Error::unsupported(
                    format!(
                        "transform feedback of the output `{}`",
                        io.name.escape_debug()
                    ),
                    "GLSL captures the members of `gl_PerVertex`, and from version 440 varyings that link by location",
                ));
            }
        }
        Ok(None)
    }

    fn get_input(&mut self, b: &mut Builder<'_>, index: usize) -> Result<ValueId, Error> {
        let (io, side) = (&self.inputs.ios[index], self.inputs.side);
        Ok(match io.attributes.builtin {
            Some(_) => builtins::read(b, side.stage, io, &side.options.language),
            None => self.inputs.read(b, index, |b, pointer| b.load(pointer)),
        })
    }

    fn interpolate_input(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        at: InterpolationPoint,
    ) -> Result<ValueId, Error> {
        if let Some(builtin) = self.inputs.ios[index].attributes.builtin {
            let feature = format!("interpolating the builtin `{builtin}`");
            return Err(Error::unsupported(
                feature,
                "GLSL interpolates only varyings",
            ));
        }
        Ok(self
            .inputs
            .read(b, index, |b, pointer| interpolate(b, pointer, at)))
    }

    fn set_output(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        value: ValueId,
    ) -> Result<(), Error> {
        match self.outputs.own[index] {
            Some(var) => builtins::write(b, &self.outputs.ios[index], var, value),
            None => self.waiting[index] = Some(value),
        }
        Ok(())
    }

    fn make_return_value(&mut self, b: &mut Builder<'_>) -> Result<Option<ValueId>, Error> {
        self.store_slots(b);
        Ok(None)
    }

    fn emit_vertex(&mut self, b: &mut Builder<'_>, stream: u32) -> Result<(), Error> {
        self.store_slots(b);
        let stream = b.value(stream);
        b.effect(Op::EmitVertex, &[stream]);
        Ok(())
    }

    /// The invocations of a patch share their outputs, which `control_outputs` has laid out.
    fn keeps_variables(&self) -> bool {
        self.inputs.side.stage == Stage::TessControl
    }
}

/// GLSL interpolates scalars and vectors, so an array or a matrix goes part by part.
fn interpolate(b: &mut Builder<'_>, pointer: ValueId, at: InterpolationPoint) -> ValueId {
    let ty = b.module.content_ty(pointer);
    if ty.lanes().is_some() {
        return at.build(b, pointer);
    }
    let count = b.module.types.element_count(ty).unwrap_or(0);
    let part = |index: u32| {
        let place = b.access(pointer, [index]);
        interpolate(b, place, at)
    };
    let parts: Vec<ValueId> = (0..count).map(part).collect();
    b.construct(ty, &parts)
}
