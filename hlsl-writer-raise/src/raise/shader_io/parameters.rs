//! The parameters of an entry point: its inputs, and the streams and arrays that take its outputs.

use orchil_core_ir::{
    AddressSpace, Attributes, Name, Primitive, Scalar, Stage, Type, TypeId, Types,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{Direction, Parameter};

use super::layout::Group;
use super::state::State;
use crate::dialect::signature::{self, INDICES, PRIMITIVES, SIGNATURE, VERTICES, mode};

/// Direct3D has four vertex streams.
pub(super) const LAST_STREAM: u32 = 3;

/// What a parameter of the entry point holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Inputs(Group),
    /// The input field with this index.
    Input(usize),
    Outputs(Group),
    MeshIndices,
}

pub(super) fn parameter(name: impl Into<Name>, ty: TypeId, attributes: Attributes) -> Parameter {
    Parameter {
        name: name.into(),
        ty,
        attributes,
    }
}

impl State<'_> {
    pub(super) fn parameters(&self, types: &mut Types) -> Result<Vec<(Role, Parameter)>, Error> {
        let mut parameters = Vec::new();
        self.input_parameters(types, &mut parameters);
        match (self.entry.stage, self.entry.modes.output_primitive) {
            (Stage::Geometry, _) => self.stream_parameters(types, &mut parameters)?,
            (Stage::Mesh, Some(Primitive::Points)) => {
                return Err(Error::unsupported(
                    "a mesh shader that outputs points",
                    "Direct3D's meshes are made of lines or triangles",
                ));
            }
            (Stage::Mesh, _) => self.mesh_parameters(types, &mut parameters),
            _ => {}
        }
        Ok(parameters)
    }

    /// How many vertices the stage takes at once.
    pub(super) fn input_vertices(&self) -> Option<u32> {
        match (self.entry.stage, self.entry.modes.input_primitive?) {
            (Stage::TessControl | Stage::TessEvaluation, _) => mode(&self.entry.modes, &SIGNATURE),
            (_, Primitive::Points) => Some(1),
            (_, Primitive::Lines) => Some(2),
            (_, Primitive::LinesAdjacency) => Some(4),
            (_, Primitive::TrianglesAdjacency) => Some(6),
            _ => Some(3),
        }
    }

    fn input_parameters(&self, types: &mut Types, parameters: &mut Vec<(Role, Parameter)>) {
        for (group, name) in [
            (Group::Vertices, "inputs"),
            (Group::Patch, "patch"),
            (Group::Plain, "inputs"),
        ] {
            // A geometry shader states its input primitive on this parameter.
            let is_required = group == Group::Vertices && self.entry.stage == Stage::Geometry;
            if self.input_layout.range(group).is_empty() && !is_required {
                continue;
            }
            let (mut ty, attributes) = self.structure(types, Direction::Input, group);
            if group == Group::Vertices {
                ty = types.array(ty, self.input_vertices().unwrap_or(1));
            }
            parameters.push((Role::Inputs(group), parameter(name, ty, attributes)));
        }
        for index in self.input_layout.range(Group::Alone) {
            let field = self.input_layout.fields[index].clone();
            parameters.push((
                Role::Input(index),
                parameter(field.name, field.ty, field.attributes),
            ));
        }
    }

    fn stream_parameters(
        &self,
        types: &mut Types,
        parameters: &mut Vec<(Role, Parameter)>,
    ) -> Result<(), Error> {
        let kind = match self.entry.modes.output_primitive {
            Some(Primitive::Points) => &signature::POINT_STREAM,
            Some(Primitive::LineStrip) => &signature::LINE_STREAM,
            _ => &signature::TRIANGLE_STREAM,
        };
        let streams = self.outputs.iter().filter_map(|one| one.attributes.stream);
        let last = streams.max().unwrap_or(0);
        if last > LAST_STREAM || last > 0 && kind != &signature::POINT_STREAM {
            return Err(Error::unsupported(
                format!("vertex stream {last} of this geometry shader"),
                "Direct3D has four streams, and all but a single one must output points",
            ));
        }
        for stream in 0..=last {
            let group = Group::Stream(stream);
            let (vertex, attributes) = self.structure(types, Direction::Output, group);
            let ty = types.intern(Type::Dialect(kind, Some(vertex)));
            let ty = types.pointer(AddressSpace::Function, ty);
            parameters.push((
                Role::Outputs(group),
                parameter("output_stream", ty, attributes),
            ));
        }
        Ok(())
    }

    fn mesh_parameters(&self, types: &mut Types, parameters: &mut Vec<(Role, Parameter)>) {
        let modes = &self.entry.modes;
        let mut roles = vec![Role::Outputs(Group::Vertices), Role::MeshIndices];
        if !self.output_layout.range(Group::Primitives).is_empty() {
            roles.push(Role::Outputs(Group::Primitives));
        }
        for role in roles {
            let (name, marker, count) = match role {
                Role::Outputs(Group::Vertices) => {
                    ("mesh_vertices", &VERTICES, modes.output_vertices)
                }
                Role::Outputs(_) => ("mesh_primitives", &PRIMITIVES, modes.output_primitives),
                _ => ("mesh_indices", &INDICES, modes.output_primitives),
            };
            let (element, mut attributes) = match (role, modes.output_primitive) {
                (Role::Outputs(group), _) => self.structure(types, Direction::Output, group),
                (_, Some(Primitive::Lines)) => {
                    (TypeId::vector(Scalar::U32, 2), Attributes::default())
                }
                _ => (TypeId::vector(Scalar::U32, 3), Attributes::default()),
            };
            attributes.set_dialect_value(marker, 0);
            let array = types.array(element, count.unwrap_or(1).max(1));
            let ty = types.pointer(AddressSpace::Function, array);
            parameters.push((role, parameter(name, ty, attributes)));
        }
    }
}
