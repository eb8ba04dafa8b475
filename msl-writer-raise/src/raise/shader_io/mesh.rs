//! Mesh and object functions, which hand their results to an object among their parameters.
//!
//! ```text
//! %vertex:ptr<function, main_vertex> = var       for each vertex, at the end of the function
//! store (access %vertex, 0u), %position
//! msl.set_vertex %mesh_out, %i, (load %vertex)
//! ```
//!
//! Metal takes each vertex and primitive whole, so the driver collects them in threadgroup memory.

use orchil_core_ir::{
    AddressSpace, Attributes, Barrier, Builder, Builtin, DialectOp, DialectType, FunctionId,
    Member, Module, Op, Primitive, Scalar, Stage, Type, TypeId, Types, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{
    EntryInfo, Io, MeshElement, Parameter, Returned, move_to_space,
};

use super::builtin_inputs::index;
use super::fields::Pieces;
use super::outputs::Outputs;
use crate::dialect as msl;
use crate::raise::casts::cast;

const MAX_VERTICES: u32 = 256;
const MAX_PRIMITIVES: u32 = 512;

/// A parameter that Metal recognises by its type.
fn object(
    types: &mut Types,
    name: &str,
    kind: &'static DialectType,
    held: Option<Returned>,
) -> Parameter {
    let ty = types.intern(Type::Dialect(kind, held.as_ref().map(|it| it.ty)));
    let mut attributes = held.map(|it| it.attributes).unwrap_or_default();
    attributes.set_dialect_value(&msl::STAGE_OBJECT, 1);
    Parameter {
        name: name.into(),
        ty,
        attributes,
    }
}

/// Calls a method of that parameter, which is the first.
fn call(b: &mut Builder<'_>, entry: FunctionId, method: &'static DialectOp, arguments: &[ValueId]) {
    let object = b.module.params(entry)[0];
    b.effect(Op::Dialect(method), &[&[object], arguments].concat());
}

/// The outputs of a mesh function.
pub(super) struct Mesh {
    entry: FunctionId,
    draws_points: bool,
    vertex: Outputs,
    primitive: Outputs,
}

impl Mesh {
    pub(super) fn new(entry: &EntryInfo) -> Self {
        Self {
            entry: entry.wrapper,
            draws_points: entry.modes.output_primitive == Some(Primitive::Points),
            vertex: Outputs::new(Stage::Mesh, "vertex_out"),
            primitive: Outputs::new(Stage::Mesh, "primitive_out"),
        }
    }

    fn part(&mut self, kind: MeshElement) -> &mut Outputs {
        match kind {
            MeshElement::Vertex => &mut self.vertex,
            MeshElement::Primitive => &mut self.primitive,
        }
    }

    pub(super) fn add(&mut self, types: &Types, io: &Io) -> Result<Pieces, Error> {
        // Metal refuses a point size in a mesh of lines or triangles.
        if io.is_primitive_indices() || (io.is(Builtin::PointSize) && !self.draws_points) {
            return Ok(Pieces::new());
        }
        self.part(io.mesh_element()).add(types, io)
    }

    /// The `mesh` parameter. Its type wraps a struct of the vertex and any primitive.
    pub(super) fn parameter(
        &mut self,
        types: &mut Types,
        entry: &EntryInfo,
    ) -> Result<Parameter, Error> {
        if entry.modes.output_vertices > Some(MAX_VERTICES)
            || entry.modes.output_primitives > Some(MAX_PRIMITIVES)
        {
            let feature =
                format!("a mesh of over {MAX_VERTICES} vertices or {MAX_PRIMITIVES} primitives");
            return Err(Error::unsupported(
                feature,
                "Metal's are no larger; split it",
            ));
        }
        self.vertex.add_position(types);
        let (mut members, mut attributes) = (Vec::new(), Vec::new());
        for (name, kind) in [
            ("vertex", MeshElement::Vertex),
            ("primitive", MeshElement::Primitive),
        ] {
            if let Some(part) = self
                .part(kind)
                .finish(types, format!("{}_{name}", entry.name))
            {
                members.push(Member::new(name, part.ty));
                attributes.push(part.attributes);
            }
        }
        let parts = Returned {
            ty: types.structure(None, members),
            attributes: Attributes::of_members(attributes),
        };
        Ok(object(types, "mesh_out", &msl::MESH, Some(parts)))
    }

    pub(super) fn set_size(&self, b: &mut Builder<'_>, primitives: ValueId) {
        let count = cast(b, TypeId::U32, primitives);
        call(b, self.entry, &msl::SET_PRIMITIVE_COUNT, &[count]);
    }

    pub(super) fn set(
        &mut self,
        b: &mut Builder<'_>,
        io: &Io,
        pieces: &Pieces,
        element: ValueId,
        value: ValueId,
    ) {
        if !io.is_primitive_indices() {
            return self.part(io.mesh_element()).set(b, pieces, value);
        }
        let corners = b.ty(value).width();
        let first = match corners {
            1 => element,
            _ => b.mul(element, u32::from(corners)),
        };
        for corner in 0..corners {
            let position = match corner {
                0 => first,
                _ => b.add(first, u32::from(corner)),
            };
            let vertex = b.swizzle(value, &[corner]);
            let vertex = cast(b, TypeId::of(Scalar::U8), vertex);
            call(b, self.entry, &msl::SET_INDEX, &[position, vertex]);
        }
    }

    pub(super) fn finish_element(
        &mut self,
        b: &mut Builder<'_>,
        kind: MeshElement,
        element: ValueId,
    ) {
        let method = match kind {
            MeshElement::Vertex => &msl::SET_VERTEX,
            MeshElement::Primitive => &msl::SET_PRIMITIVE,
        };
        if let Some(value) = self.part(kind).value(b) {
            call(b, self.entry, method, &[element, value]);
        }
    }
}

/// The parameter through which an object function launches meshes.
pub(super) fn grid_parameter(types: &mut Types) -> Parameter {
    object(types, "mesh_grid", &msl::MESH_GRID, None)
}

/// Launches the meshes that the first thread asks for.
pub(super) fn launch(
    b: &mut Builder<'_>,
    entry: FunctionId,
    counts: [ValueId; 3],
    payload: Option<ValueId>,
) {
    // Metal has no atomics on a payload, so such a shader fills a threadgroup variable instead.
    let staged = payload.filter(|&it| has_atomics(b.module, it));
    if let Some(staged) = staged {
        move_to_space(b.module, staged, AddressSpace::Workgroup);
        b.effect(Op::Barrier(Barrier::WORKGROUP), &[]);
    }
    let own = index(b, entry, Builtin::LocalInvocationIndex);
    let is_first = b.eq(own, 0u32);
    b.when(is_first, |b| {
        if let Some(staged) = staged {
            let (space, value) = (AddressSpace::TaskPayload, b.load(staged));
            let payload = b.module_var("payload_out", space, b.ty(value), Attributes::default());
            b.store(payload, value);
        }
        let counts = counts.map(|count| cast(b, TypeId::U32, count));
        let counts = b.construct(TypeId::vector(Scalar::U32, 3), &counts);
        call(b, entry, &msl::SET_MESH_GRID, &[counts]);
    });
}

fn has_atomics(module: &Module, payload: ValueId) -> bool {
    (module.final_uses(payload)).any(|user| matches!(module.op(user.inst), Op::Atomic(_)))
}
