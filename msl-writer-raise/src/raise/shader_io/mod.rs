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

use orchil_core_ir::{
    Builder, Builtin, FunctionId, ModeFlags, Module, Op, Sampling, Scalar, Stage, TypeId, ValueId,
};
use orchil_core_transform::shader_io::{
    self, Direction, EntryInfo, InterpolationPoint, Io, Options, Parameter, Returned,
    ShaderIoBackendState, Varying,
};
use orchil_core_transform::{Error, part_of};
use smallvec::SmallVec;

pub(super) use builtin_inputs::{entry_input, share_entry_inputs};
pub(super) use fields::COLOR_ATTACHMENTS;
use fields::{Fields, Piece};

use super::casts::{cast, with_scalar};
use crate::{builtins, dialect as msl};

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    shader_io::run(module, options, |entry| {
        Box::new(State {
            entry: entry.clone(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            stage_in: Fields::new(entry.stage, Direction::Input, written_before(options)),
            returned: Fields::new(entry.stage, Direction::Output, &[]),
            result: None,
        })
    })?;
    share_entry_inputs(module);
    Ok(())
}

/// What the linked vertex shader writes, if there is one.
fn written_before(options: &Options) -> &[Varying] {
    let vertex = options.linked.iter().find(|it| it.stage == Stage::Vertex);
    vertex.map_or(&[], |vertex| &vertex.outputs)
}

/// An input or output, and where its scalars and vectors are. A builtin input has no pieces.
struct Placed {
    io: Io,
    pieces: SmallVec<[Piece; 1]>,
}

struct State<'o> {
    entry: EntryInfo,
    inputs: Vec<Placed>,
    outputs: Vec<Placed>,
    stage_in: Fields<'o>,
    returned: Fields<'o>,
    /// The variable that collects the outputs.
    result: Option<ValueId>,
}

impl State<'_> {
    fn wrapper(&self) -> FunctionId {
        self.entry.wrapper
    }

    /// Whether the shader runs once for each sample.
    fn is_per_sample(&self) -> bool {
        self.inputs.iter().any(|Placed { io, .. }| {
            io.is(Builtin::SampleIndex)
                || io.is(Builtin::SamplePosition)
                || io.attributes.sampling == Some(Sampling::Sample)
        })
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

    fn result(&mut self, b: &mut Builder<'_>) -> ValueId {
        let ty = b.module[self.entry.wrapper].return_type;
        *self.result.get_or_insert_with(|| {
            let zero = b.module.zero(ty);
            let var = b.var(ty, Some(zero));
            b.named("out", var)
        })
    }
}

impl ShaderIoBackendState for State<'_> {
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
        let pieces = match io.attributes.builtin {
            // They come too late to matter, and Metal refuses them.
            Some(Builtin::FragDepth | Builtin::FragStencilRef) if tests_early => SmallVec::new(),
            Some(builtin) => {
                if builtins::attribute(builtin, self.entry.stage, Direction::Output).is_none() {
                    return Err(builtins::lacks(builtin, self.entry.stage));
                }
                self.returned.add_builtin(&b.module.types, &io)
            }
            None => self.returned.add(&b.module.types, &io)?,
        };
        self.outputs.push(Placed { io, pieces });
        Ok(())
    }

    fn finalize_inputs(&mut self, b: &mut Builder<'_>) -> Result<Vec<Parameter>, Error> {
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
        let has_position = self.outputs.iter().any(|it| it.io.is(Builtin::Position));
        if self.entry.stage == Stage::Vertex && !self.outputs.is_empty() && !has_position {
            let position = Io::builtin(Builtin::Position, TypeId::vector(Scalar::F32, 4));
            self.returned.add_builtin(&b.module.types, &position);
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
        for piece in std::mem::take(&mut self.outputs[index].pieces) {
            let result = self.result(b);
            let part = part_of(b, value, &piece.path);
            let member = b.access(result, [self.returned.position(&piece)]);
            let ty = b.module.pointer(member).map_or(piece.ty, |it| it.pointee);
            if b.module.types.as_array(ty).is_some() {
                let element = b.access(member, piece.path.iter().copied());
                b.store(element, part);
                continue;
            }
            let scalar = b.module.types.scalar(ty).unwrap_or(Scalar::F32);
            let part = with_scalar(b, part, scalar);
            if piece.ty.width() == ty.width() {
                b.store(member, part);
                continue;
            }
            for (from, &to) in (0..).zip(piece.components()) {
                let (place, component) =
                    (b.access(member, [u32::from(to)]), b.swizzle(part, &[from]));
                b.store(place, component);
            }
        }
        Ok(())
    }

    fn make_return_value(&mut self, b: &mut Builder<'_>) -> Result<Option<ValueId>, Error> {
        if b.module[self.wrapper()].return_type == TypeId::VOID {
            return Ok(None);
        }
        let result = self.result(b);
        Ok(Some(b.load(result)))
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
