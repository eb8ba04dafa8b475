//! The trait through which a backend lays out and accesses an entry point's inputs and outputs.

use orchil_core_ir::{
    Attributes, Builder, Builtin, FunctionId, ModeFlags, Modes, Name, Op, Stage, TypeId, Types,
    ValueId,
};
use smallvec::SmallVec;

use super::Features;
use crate::Error;

/// The entry point that a backend state serves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryInfo {
    /// Its name.
    pub name: Name,
    /// Its stage.
    pub stage: Stage,
    /// Its execution modes.
    pub modes: Modes,
    /// The function that takes its place. Its parameters exist once the layout is final.
    pub wrapper: FunctionId,
}

/// One input or output. It is no struct unless the backend
/// [keeps blocks](ShaderIoBackendState::keeps_blocks), and an integer builtin is always unsigned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Io {
    /// A name that no other input, or no other output, has.
    pub name: Name,
    /// The type, for one vertex if there are several.
    pub ty: TypeId,
    /// The builtin or the location, and all else that is known about it.
    pub attributes: Attributes,
    /// Present if there is one value for each vertex, or each mesh primitive: how many.
    pub vertices: Option<u32>,
    /// Whether [`ShaderIoBackendState::interpolate_input`] may be asked for it.
    pub is_interpolant: bool,
}

/// A scalar or vector within an input or output that has a location.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IoPart {
    /// The array and column indices that select it.
    pub path: SmallVec<[u32; 4]>,
    /// Its type.
    pub ty: TypeId,
    /// Its first location. Three or four 64-bit components take the next one too.
    pub location: u32,
}

impl Io {
    /// An input or output with one value.
    pub fn new(name: impl Into<Name>, ty: TypeId, attributes: Attributes) -> Self {
        Self {
            name: name.into(),
            ty,
            attributes,
            vertices: None,
            is_interpolant: false,
        }
    }

    /// A builtin, under its own name.
    pub fn builtin(builtin: Builtin, ty: TypeId) -> Self {
        Self::new(builtin.name(), ty, Attributes::builtin(builtin))
    }

    /// Whether it is this builtin.
    pub fn is(&self, builtin: Builtin) -> bool {
        self.attributes.builtin == Some(builtin)
    }

    /// Its array elements and matrix columns in order, or itself if it has none.
    /// Without a location it has no parts.
    pub fn parts(&self, types: &Types) -> SmallVec<[IoPart; 1]> {
        let mut parts = SmallVec::new();
        if let Some(mut next) = self.attributes.location {
            push_parts(types, self.ty, &mut SmallVec::new(), &mut next, &mut parts);
        }
        parts
    }
}

fn push_parts(
    types: &Types,
    ty: TypeId,
    path: &mut SmallVec<[u32; 4]>,
    next: &mut u32,
    parts: &mut SmallVec<[IoPart; 1]>,
) {
    if ty.lanes().is_some() {
        parts.push(IoPart {
            path: SmallVec::from_slice(path),
            ty,
            location: *next,
        });
        *next = next.saturating_add(super::flatten::location_count(types, ty).unwrap_or(1));
    } else if let Some(element) = types.element(ty, 0) {
        for index in 0..types.element_count(ty).unwrap_or(0) {
            path.push(index);
            push_parts(types, element, path, next, parts);
            path.pop();
        }
    }
}

/// A parameter of the new entry point.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: TypeId,
    /// Its attributes.
    pub attributes: Attributes,
}

/// The return value of the new entry point.
#[derive(Clone, Debug)]
pub struct Returned {
    /// Its type.
    pub ty: TypeId,
    /// Its attributes.
    pub attributes: Attributes,
}

/// Where in the pixel an input is interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InterpolationPoint {
    /// Within the covered samples.
    Centroid,
    /// At the sample with this integer index.
    Sample(ValueId),
    /// This many pixels from the centre.
    Offset(ValueId),
}

impl InterpolationPoint {
    /// The core instruction that interpolates the input behind `pointer` at this point.
    pub fn build(self, b: &mut Builder<'_>, pointer: ValueId) -> ValueId {
        match self {
            Self::Centroid => b.interpolate_at_centroid(pointer),
            Self::Sample(sample) => b.interpolate_at_sample(pointer, sample),
            Self::Offset(offset) => b.interpolate_at_offset(pointer, offset),
        }
    }
}

/// The two kinds of element that a mesh has outputs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshElement {
    /// A vertex.
    Vertex,
    /// A point, a line or a triangle.
    Primitive,
}

/// How one backend passes the inputs and outputs of one entry point.
///
/// The driver first tells it each input and each output; they are numbered from zero in that
/// order. It then asks for the layout, and at last has it build code. That code may be in any
/// function and may still use the parameters of [`EntryInfo::wrapper`]: the driver passes them down.
pub trait ShaderIoBackendState {
    /// Takes note of the next input.
    fn add_input(&mut self, b: &mut Builder<'_>, input: Io) -> Result<(), Error>;

    /// Takes note of the next output.
    fn add_output(&mut self, b: &mut Builder<'_>, output: Io) -> Result<(), Error>;

    /// Lays the inputs out, and gives the parameters of the new entry point.
    /// All outputs are known by then.
    fn finalize_inputs(&mut self, b: &mut Builder<'_>) -> Result<Vec<Parameter>, Error>;

    /// Lays the outputs out, and gives what the new entry point returns.
    fn finalize_outputs(&mut self, b: &mut Builder<'_>) -> Result<Option<Returned>, Error>;

    /// The value of an input: of type [`Io::ty`], or an array of that if it has [`Io::vertices`].
    fn get_input(&mut self, b: &mut Builder<'_>, index: usize) -> Result<ValueId, Error>;

    /// Sets an output. Each is set once before the return value is made or a vertex is emitted.
    fn set_output(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        value: ValueId,
    ) -> Result<(), Error>;

    /// The value that the new entry point returns.
    fn make_return_value(&mut self, _b: &mut Builder<'_>) -> Result<Option<ValueId>, Error> {
        Ok(None)
    }

    /// Whether a vertex shader that writes no point size must output 1.0.
    fn needs_vertex_point_size(&self) -> bool {
        false
    }

    /// The builtin inputs that the backend needs, asked once the shader's own are known.
    /// The driver adds each that the shader lacks.
    fn required_builtins(&self) -> Vec<Io> {
        Vec::new()
    }

    /// Whether the target has input and output variables of its own. If so, the driver leaves
    /// alone interpolated and volatile inputs, tessellation control and mesh outputs, and all
    /// that passes from a task shader to a mesh shader.
    fn keeps_variables(&self) -> bool {
        false
    }

    /// Whether a struct that passes between two stages stays one input or output, as it must where
    /// a struct matches only a struct. Its attributes then have those of its members.
    fn keeps_blocks(&self) -> bool {
        false
    }

    /// The optional features that the backend can write. The driver refuses the others.
    fn features(&self) -> Features {
        Features::empty()
    }

    /// The [float controls](orchil_core_ir::FloatControl) that the target meets. The driver refuses
    /// the others.
    fn float_controls(&self) -> ModeFlags {
        ModeFlags::empty()
    }

    /// The value of an input at another point of the pixel.
    fn interpolate_input(
        &mut self,
        _b: &mut Builder<'_>,
        _index: usize,
        _at: InterpolationPoint,
    ) -> Result<ValueId, Error> {
        Err(lacks("an interpolation function"))
    }

    /// Emits the outputs of one stream, which have just been set, as a vertex.
    fn emit_vertex(&mut self, b: &mut Builder<'_>, stream: u32) -> Result<(), Error> {
        let stream = b.value(stream);
        b.effect(Op::EmitVertex, &[stream]);
        Ok(())
    }

    /// Ends the strip of one stream.
    fn end_primitive(&mut self, b: &mut Builder<'_>, stream: u32) -> Result<(), Error> {
        let stream = b.value(stream);
        b.effect(Op::EndPrimitive, &[stream]);
        Ok(())
    }

    /// States the size of the mesh. It is built once, ahead of every element that is set.
    fn set_mesh_size(
        &mut self,
        _b: &mut Builder<'_>,
        _vertices: ValueId,
        _primitives: ValueId,
    ) -> Result<(), Error> {
        Err(lacks("a mesh shader"))
    }

    /// Sets an output of one vertex or primitive of the mesh. It is built in the wrapper itself.
    fn set_output_element(
        &mut self,
        _b: &mut Builder<'_>,
        _index: usize,
        _element: ValueId,
        _value: ValueId,
    ) -> Result<(), Error> {
        Err(lacks("a mesh shader"))
    }

    /// Whether the target takes all the outputs of a vertex or primitive at once. If so, they are
    /// set together, and [`finish_element`](Self::finish_element) follows.
    fn takes_whole_elements(&self) -> bool {
        false
    }

    /// Hands over the vertex or primitive whose outputs have just been set.
    fn finish_element(&mut self, _b: &mut Builder<'_>, _kind: MeshElement, _element: ValueId) {}

    /// Whether the payload of a task or mesh shader stays a variable in its own address space. It
    /// holds a struct either way.
    fn keeps_payload(&self) -> bool {
        false
    }

    /// The parameter through which a mesh shader gets the struct that its task shader left.
    fn payload_parameter(&mut self, _ty: TypeId) -> Result<Parameter, Error> {
        Err(lacks("a task payload"))
    }

    /// Launches mesh workgroups. It is built once, at the end of a task shader. The payload is a
    /// struct, in workgroup memory unless it is [kept](Self::keeps_payload).
    fn launch_meshes(
        &mut self,
        _b: &mut Builder<'_>,
        _counts: [ValueId; 3],
        _payload: Option<ValueId>,
    ) -> Result<(), Error> {
        Err(lacks("a task shader"))
    }
}

pub(super) fn lacks(feature: &str) -> Error {
    Error::unsupported(feature, "this backend has no way to express it")
}
