//! Gives the entry point Metal's inputs and outputs.
//!
//! ```text
//! %main = @vertex func(%uv:vec2<f32> [@location(1)], %index:u32 [@vertex_index]):vec4<f32> [@position]
//! ```
//!
//! becomes
//!
//! ```text
//! %main = @vertex func(%in:main_inputs [@members([@location(1)])], %index:u32 [@vertex_index])
//!     :main_outputs [@members([@position])]
//! ```
//!
//! Builtin inputs are parameters, and the others form the `[[stage_in]]` struct.

mod builtin_inputs;
mod fields;
mod mesh;
mod outputs;

use orchil_core_ir::{
    Builder, Builtin, FunctionId, ModeFlags, Module, Op, Sampling, Scalar, Stage, TypeId, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{
    self, Direction, EntryInfo, InterpolationPoint, Io, MeshElement, Options, Parameter, Returned,
    ShaderIoBackendState, StageInterface, Varying, shades_samples,
};
use smallvec::SmallVec;

pub(super) use builtin_inputs::{entry_input, share_entry_inputs};
pub(super) use fields::COLOR_ATTACHMENTS;
use fields::{Fields, Pieces};
use mesh::Mesh;
use outputs::Outputs;

use super::casts::{cast, with_scalar};
use crate::dialect as msl;

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    shader_io::run(module, options, |entry| {
        Box::new(State {
            entry: entry.clone(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            stage_in: Fields::new(entry.stage, Direction::Input, written_before(options)),
            returned: Outputs::new(entry.stage, "out"),
            mesh: (entry.stage == Stage::Mesh).then(|| Mesh::new(entry)),
        })
    })?;
    share_entry_inputs(module);
    Ok(())
}

/// What the linked vertex or mesh shader writes, if there is one.
fn written_before(options: &Options) -> &[Varying] {
    let before = StageInterface::before(&options.linked, Stage::Fragment);
    before.map_or(&[], |before| &before.outputs)
}

/// An input or output, and where its scalars and vectors are. A builtin input has no pieces.
struct Placed {
    io: Io,
    pieces: Pieces,
}

struct State<'o> {
    entry: EntryInfo,
    inputs: Vec<Placed>,
    outputs: Vec<Placed>,
    stage_in: Fields<'o>,
    returned: Outputs,
    /// The outputs of a mesh function, which returns nothing.
    mesh: Option<Mesh>,
}

impl State<'_> {
    fn wrapper(&self) -> FunctionId {
        self.entry.wrapper
    }

    /// Whether the shader runs once for each sample.
    fn is_per_sample(&self) -> bool {
        (self.inputs.iter()).any(|input| shades_samples(&input.io.attributes))
    }

    /// Builds an input from its members, each of which `read` may interpolate.
    fn assemble(
        &self,
        b: &mut Builder<'_>,
        index: usize,
        read: impl Fn(&mut Builder<'_>, ValueId) -> ValueId,
    ) -> ValueId {
        let Placed { io, pieces } = &self.inputs[index];
        let stage_in = b.module.params(self.wrapper())[0];
        let mut values = SmallVec::<[ValueId; 4]>::new();
        for piece in pieces {
            let member = b.access(stage_in, [self.stage_in.position(piece)]);
            let member = read(b, member);
            let value = b.swizzle(member, piece.components());
            // Inputs that share a location may differ in signedness or width from their member.
            let scalar = b.module.types.scalar(piece.ty).unwrap_or(Scalar::F32);
            values.push(with_scalar(b, value, scalar));
        }
        construct(b, io.ty, &mut values.into_iter())
    }
}

impl ShaderIoBackendState for State<'_> {
    fn float_controls(&self) -> ModeFlags {
        crate::raise::fast_math::FLOAT_CONTROLS
    }

    fn add_input(&mut self, b: &mut Builder<'_>, io: Io) -> Result<(), Error> {
        if io.vertices.is_some() {
            let feature = "a per-vertex fragment input";
            return Err(Error::unsupported(
                feature,
                "fetch the vertices from a buffer",
            ));
        }
        let pieces = match io.attributes.builtin {
            Some(Builtin::ClipDistance) => self.stage_in.add_clip_varyings(&b.module.types, &io),
            None if io.attributes.color.is_none() => self.stage_in.add(&b.module.types, &io)?,
            _ => SmallVec::new(),
        };
        self.inputs.push(Placed { io, pieces });
        Ok(())
    }

    fn add_output(&mut self, b: &mut Builder<'_>, io: Io) -> Result<(), Error> {
        let tests_early = (self.entry.modes.flags).contains(ModeFlags::EARLY_FRAGMENT_TESTS);
        let pieces = match (io.attributes.builtin, &mut self.mesh) {
            // They come too late to matter, and Metal refuses them.
            (Some(Builtin::FragDepth | Builtin::FragStencilRef), _) if tests_early => Pieces::new(),
            (_, Some(mesh)) => mesh.add(&b.module.types, &io)?,
            _ => self.returned.add(&b.module.types, &io)?,
        };
        self.outputs.push(Placed { io, pieces });
        Ok(())
    }

    fn finalize_inputs(&mut self, b: &mut Builder<'_>) -> Result<Vec<Parameter>, Error> {
        if let Some(mesh) = &mut self.mesh {
            return Ok(vec![mesh.parameter(&mut b.module.types, &self.entry)?]);
        }
        if self.entry.stage == Stage::Task {
            return Ok(vec![mesh::grid_parameter(&mut b.module.types)]);
        }
        let name = [&self.entry.name, "_inputs"].concat();
        let stage_in = self.stage_in.finish(&mut b.module.types, name);
        let parameter = |Returned { ty, attributes }| Parameter {
            name: "in".into(),
            ty,
            attributes,
        };
        Ok(stage_in.map(parameter).into_iter().collect())
    }

    fn finalize_outputs(&mut self, b: &mut Builder<'_>) -> Result<Option<Returned>, Error> {
        if self.entry.stage == Stage::Vertex && !self.outputs.is_empty() {
            self.returned.add_position(&b.module.types);
        }
        let name = [&self.entry.name, "_outputs"].concat();
        Ok(self.returned.finish(&mut b.module.types, name))
    }

    fn get_input(&mut self, b: &mut Builder<'_>, index: usize) -> Result<ValueId, Error> {
        let Placed { io, pieces } = &self.inputs[index];
        if pieces.is_empty() {
            return builtin_inputs::read(b, &self.entry, io, self.is_per_sample());
        }
        let point = match io.attributes.sampling {
            _ if !io.is_interpolant => return Ok(self.assemble(b, index, |_, member| member)),
            Some(Sampling::Centroid) => InterpolationPoint::Centroid,
            Some(_) => InterpolationPoint::Sample(builtin_inputs::sample_index(b, self.wrapper())),
            None => {
                let at_center = |b: &mut Builder<'_>, it| b.op(Op::Dialect(&msl::AT_CENTER), &[it]);
                return Ok(self.assemble(b, index, at_center));
            }
        };
        self.interpolate_input(b, index, point)
    }

    fn interpolate_input(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        at: InterpolationPoint,
    ) -> Result<ValueId, Error> {
        if self.inputs[index].pieces.is_empty() {
            let feature = "an interpolation function on a builtin";
            return Err(Error::unsupported(feature, "pass the value at a location"));
        }
        let (op, argument) = match at {
            InterpolationPoint::Sample(sample) => {
                (&msl::AT_SAMPLE, Some(cast(b, TypeId::U32, sample)))
            }
            // Metal measures from the pixel's corner.
            InterpolationPoint::Offset(offset) => {
                let ty = TypeId::vector(Scalar::F32, 2);
                let (offset, center) = (b.convert(ty, offset), b.module.number(ty, 0.5));
                (&msl::AT_OFFSET, Some(b.add(offset, center)))
            }
            _ => (&msl::AT_CENTROID, None),
        };
        Ok(self.assemble(b, index, |b, member| {
            b.op(Op::Dialect(op), &[&[member], argument.as_slice()].concat())
        }))
    }

    fn set_output(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        value: ValueId,
    ) -> Result<(), Error> {
        self.returned.set(b, &self.outputs[index].pieces, value);
        Ok(())
    }

    fn make_return_value(&mut self, b: &mut Builder<'_>) -> Result<Option<ValueId>, Error> {
        // A flat input has no per-sample attribute in Metal, so `[[sample_id]]` sets the shading rate.
        if self.is_per_sample() {
            builtin_inputs::sample_index(b, self.wrapper());
        }
        Ok(self.returned.value(b))
    }

    fn set_mesh_size(
        &mut self,
        b: &mut Builder<'_>,
        _: ValueId,
        primitives: ValueId,
    ) -> Result<(), Error> {
        if let Some(mesh) = &self.mesh {
            mesh.set_size(b, primitives);
        }
        Ok(())
    }

    fn set_output_element(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        element: ValueId,
        value: ValueId,
    ) -> Result<(), Error> {
        if let Some(mesh) = &mut self.mesh {
            let Placed { io, pieces } = &self.outputs[index];
            mesh.set(b, io, pieces, element, value);
        }
        Ok(())
    }

    fn takes_whole_elements(&self) -> bool {
        true
    }

    fn finish_element(&mut self, b: &mut Builder<'_>, kind: MeshElement, element: ValueId) {
        if let Some(mesh) = &mut self.mesh {
            mesh.finish_element(b, kind, element);
        }
    }

    fn keeps_payload(&self) -> bool {
        true
    }

    fn launch_meshes(
        &mut self,
        b: &mut Builder<'_>,
        counts: [ValueId; 3],
        payload: Option<ValueId>,
    ) -> Result<(), Error> {
        mesh::launch(b, self.wrapper(), counts, payload);
        Ok(())
    }
}

/// Builds a value from its scalars and vectors, in order.
fn construct(
    b: &mut Builder<'_>,
    ty: TypeId,
    pieces: &mut dyn Iterator<Item = ValueId>,
) -> ValueId {
    let (None, Some(element)) = (ty.lanes(), b.module.types.element(ty, 0)) else {
        let (mut parts, mut width) = (SmallVec::<[ValueId; 4]>::new(), 0);
        while width < ty.width()
            && let Some(piece) = pieces.next()
        {
            width += b.ty(piece).width();
            parts.push(piece);
        }
        return match parts.is_empty() {
            true => b.module.zero(ty),
            false => b.construct(ty, &parts),
        };
    };
    let count = b.module.types.element_count(ty).unwrap_or(0);
    let parts: Vec<_> = (0..count).map(|_| construct(b, element, pieces)).collect();
    b.construct(ty, &parts)
}
