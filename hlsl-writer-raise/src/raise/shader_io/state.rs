//! HLSL's answers to the shader IO driver.

use std::borrow::Cow;

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, Builtin, Member, ModeFlags, Stage, TypeId, Types, ValueId,
    join_name,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{
    Direction, EntryInfo, InterpolationPoint, Io, Parameter, Returned, ShaderIoBackendState,
    StageInterface,
};
use smallvec::SmallVec;

use super::fields::Chooser;
use super::layout::{Group, Layout};
use super::parameters::{Role, parameter};
use super::values::Pieces;
use super::{fragment, hull};
use crate::Options;
use crate::dialect::{self, call, perform, signature};

pub(super) struct State<'s> {
    pub(super) entry: EntryInfo,
    pub(super) options: &'s Options,
    pub(super) inputs: Vec<Io>,
    /// The inputs that the source declares and does not read.
    unread: &'s [Io],
    pub(super) outputs: Vec<Io>,
    pub(super) input_layout: Layout,
    pub(super) output_layout: Layout,
    /// One for each parameter.
    roles: SmallVec<[Role; 2]>,
    /// The outputs that are set, but not yet returned or emitted.
    pieces: Pieces,
}

impl<'s> State<'s> {
    pub(super) fn new(entry: &EntryInfo, options: &'s Options, unread: &'s [Io]) -> Self {
        Self {
            entry: entry.clone(),
            options,
            inputs: Vec::new(),
            unread,
            outputs: Vec::new(),
            input_layout: Layout::default(),
            output_layout: Layout::default(),
            roles: SmallVec::new(),
            pieces: Pieces::new(),
        }
    }

    pub(super) fn structure(
        &self,
        types: &mut Types,
        direction: Direction,
        group: Group,
    ) -> (TypeId, Attributes) {
        let (layout, suffix) = match (direction, group) {
            (Direction::Input, Group::Patch) => (&self.input_layout, "patch"),
            (Direction::Input, _) => (&self.input_layout, "inputs"),
            (Direction::Output, Group::Patch) => (&self.output_layout, "patch"),
            (Direction::Output, Group::Primitives) => (&self.output_layout, "primitives"),
            (Direction::Output, _) => (&self.output_layout, "outputs"),
        };
        let name = join_name(&[hull::shader_name(&self.entry), "_", suffix]);
        let name = match group {
            Group::Stream(stream) if stream > 0 => format!("{name}{stream}").into(),
            _ => name,
        };
        layout.structure(types, group, name)
    }

    fn parameter(&self, b: &Builder<'_>, role: Role) -> Option<ValueId> {
        let index = self.roles.iter().position(|&one| one == role)?;
        b.module.params(self.entry.wrapper).get(index).copied()
    }

    /// An input field, of one vertex if there are several.
    fn fetch(&self, b: &mut Builder<'_>, field: usize, vertex: Option<u32>) -> ValueId {
        let group = self.input_layout.fields[field].group;
        if let Some(own) = self.parameter(b, Role::Input(field)) {
            return own;
        }
        let holder = self.parameter(b, Role::Inputs(group));
        let holder = holder.expect("each group of inputs has a parameter");
        let member = self.input_layout.member(field);
        match vertex {
            Some(vertex) => b.access(holder, [vertex, member]),
            None => b.access(holder, [member]),
        }
    }

    /// A builtin input as Direct3D gives it.
    pub(super) fn system_value(
        &self,
        b: &mut Builder<'_>,
        builtin: Builtin,
        ty: TypeId,
    ) -> ValueId {
        let fetch = |b: &mut Builder<'_>, field| self.fetch(b, field, None);
        self.input_layout.read_builtin(b, builtin, ty, &fetch)
    }

    /// The struct of a group of outputs, from the pieces that are set.
    fn take_outputs(&mut self, b: &mut Builder<'_>, group: Group, ty: TypeId) -> ValueId {
        let fields = self.output_layout.range(group);
        let mut members = SmallVec::<[ValueId; 8]>::new();
        fields.for_each(|field| members.push(self.output_layout.join(b, field, &self.pieces)));
        self.pieces.clear();
        let outputs = b.construct(ty, &members);
        b.named("outputs", outputs)
    }

    /// The inputs of the signature. Without a linked stage to follow, an unread one must keep its
    /// register, unless nothing comes behind it: the stage before need not write it then.
    fn declared_inputs(&self, types: &Types) -> Cow<'_, [Io]> {
        let stage = self.entry.stage;
        if self.unread.is_empty()
            || StageInterface::before(&self.options.io.linked, stage).is_some()
        {
            return Cow::Borrowed(&self.inputs);
        }
        let end_of = |input: &Io| {
            input
                .parts(types)
                .last()
                .map_or(u32::MAX, |part| part.location)
        };
        let last_read = self.inputs.iter().map(end_of).max();
        let matters =
            |input: &&Io| stage != Stage::Fragment || input.attributes.location <= last_read;
        let unread = self.unread.iter().filter(matters);
        self.inputs.iter().chain(unread).cloned().collect()
    }

    /// The group that the entry point returns.
    fn returned_group(&self) -> Option<Group> {
        let mut groups = [Group::Plain, Group::Patch].into_iter();
        groups.find(|&group| !self.output_layout.range(group).is_empty())
    }
}

impl ShaderIoBackendState for State<'_> {
    fn float_controls(&self) -> ModeFlags {
        crate::raise::float_controls::MET
    }

    fn add_input(&mut self, _: &mut Builder<'_>, input: Io) -> Result<(), Error> {
        self.inputs.push(input);
        Ok(())
    }

    fn add_output(&mut self, _: &mut Builder<'_>, output: Io) -> Result<(), Error> {
        self.outputs.push(output);
        Ok(())
    }

    fn required_builtins(&self) -> Vec<Io> {
        self.source_builtins()
    }

    fn finalize_inputs(&mut self, b: &mut Builder<'_>) -> Result<Vec<Parameter>, Error> {
        let (types, entry, options) = (&mut b.module.types, &self.entry, self.options);
        let declared = self.declared_inputs(types);
        self.input_layout = Chooser::choose(types, entry, options, Direction::Input, &declared)?;
        self.output_layout =
            Chooser::choose(types, entry, options, Direction::Output, &self.outputs)?;
        if entry.stage == Stage::Fragment {
            fragment::settle_inputs(entry, &self.inputs, &mut self.input_layout)?;
        }

        let with_roles = self.parameters(types)?;
        let mut parameters = Vec::with_capacity(with_roles.len());
        for (role, parameter) in with_roles {
            self.roles.push(role);
            parameters.push(parameter);
        }
        Ok(parameters)
    }

    fn finalize_outputs(&mut self, b: &mut Builder<'_>) -> Result<Option<Returned>, Error> {
        Ok(self.returned_group().map(|group| {
            let (ty, attributes) = self.structure(&mut b.module.types, Direction::Output, group);
            Returned { ty, attributes }
        }))
    }

    fn get_input(&mut self, b: &mut Builder<'_>, index: usize) -> Result<ValueId, Error> {
        let (input, layout) = (&self.inputs[index], &self.input_layout);
        let Some(count) = input.vertices else {
            return match input.attributes.builtin {
                Some(builtin) => self.builtin_input(b, builtin, input.ty),
                None => Ok(layout.read(b, input, &|b, field| self.fetch(b, field, None))),
            };
        };
        let given = self.input_vertices().unwrap_or(3);
        let vertices = (0..count).map(|vertex| match self.entry.stage {
            _ if vertex >= given => b.module.zero(input.ty),
            _ if input.is(Builtin::PointSize) => b.value(1.0),
            Stage::Fragment => layout.read(b, input, &|b, field| {
                let operands = [self.fetch(b, field, None), b.value(vertex)];
                call(
                    b,
                    &dialect::GET_ATTRIBUTE_AT_VERTEX,
                    b.ty(operands[0]),
                    &operands,
                )
            }),
            _ => layout.read(b, input, &|b, field| self.fetch(b, field, Some(vertex))),
        });
        let vertices: SmallVec<[ValueId; 8]> = vertices.collect();
        let ty = b.module.types.array(input.ty, count);
        let all = b.construct(ty, &vertices);
        Ok(b.named(input.name.clone(), all))
    }

    fn interpolate_input(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        at: InterpolationPoint,
    ) -> Result<ValueId, Error> {
        Ok(self.input_layout.read(b, &self.inputs[index], &|b, field| {
            let member = self.fetch(b, field, None);
            fragment::evaluate(b, member, at)
        }))
    }

    fn set_output(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        value: ValueId,
    ) -> Result<(), Error> {
        (self.output_layout).split(b, &self.outputs[index], value, &mut self.pieces);
        Ok(())
    }

    fn make_return_value(&mut self, b: &mut Builder<'_>) -> Result<Option<ValueId>, Error> {
        let ty = b.module[self.entry.wrapper].return_type;
        let group = self.returned_group();
        Ok(group.map(|group| self.take_outputs(b, group, ty)))
    }

    fn emit_vertex(&mut self, b: &mut Builder<'_>, stream: u32) -> Result<(), Error> {
        let group = Group::Stream(stream);
        if let Some(stream) = self.parameter(b, Role::Outputs(group)) {
            let (ty, _) = self.structure(&mut b.module.types, Direction::Output, group);
            let vertex = self.take_outputs(b, group, ty);
            perform(b, &dialect::APPEND, &[stream, vertex]);
        }
        Ok(())
    }

    fn end_primitive(&mut self, b: &mut Builder<'_>, stream: u32) -> Result<(), Error> {
        if let Some(stream) = self.parameter(b, Role::Outputs(Group::Stream(stream))) {
            perform(b, &dialect::RESTART_STRIP, &[stream]);
        }
        Ok(())
    }

    fn set_mesh_size(
        &mut self,
        b: &mut Builder<'_>,
        vertices: ValueId,
        primitives: ValueId,
    ) -> Result<(), Error> {
        perform(b, &dialect::SET_MESH_OUTPUT_COUNTS, &[vertices, primitives]);
        Ok(())
    }

    fn set_output_element(
        &mut self,
        b: &mut Builder<'_>,
        index: usize,
        element: ValueId,
        value: ValueId,
    ) -> Result<(), Error> {
        if self.outputs[index].is_primitive_indices()
            && let Some(indices) = self.parameter(b, Role::MeshIndices)
        {
            let pointer = b.access(indices, [element]);
            b.store(pointer, value);
        }
        self.set_output(b, index, value)?;
        for piece in std::mem::take(&mut self.pieces) {
            let field = &self.output_layout.fields[piece.field];
            let Some(array) = self.parameter(b, Role::Outputs(field.group)) else {
                continue;
            };
            let member = b.value(self.output_layout.member(piece.field));
            let pointer = b.access(array, [element, member]);
            if b.ty(piece.value) == field.ty {
                b.store(pointer, piece.value);
                continue;
            }
            for lane in 0..b.ty(piece.value).width() {
                let target = b.access(pointer, [u32::from(piece.lane + lane)]);
                let value = b.swizzle(piece.value, &[lane]);
                b.store(target, value);
            }
        }
        Ok(())
    }

    fn payload_parameter(&mut self, ty: TypeId) -> Result<Parameter, Error> {
        let mut attributes = Attributes::default();
        attributes.set_dialect_value(&signature::TASK_PAYLOAD, 0);
        Ok(parameter("task_payload", ty, attributes))
    }

    fn launch_meshes(
        &mut self,
        b: &mut Builder<'_>,
        [x, y, z]: [ValueId; 3],
        payload: Option<ValueId>,
    ) -> Result<(), Error> {
        // `DispatchMesh` cannot do without a payload.
        let payload = payload.unwrap_or_else(|| {
            let members = vec![Member::new("unused", TypeId::U32)];
            let ty = b.module.types.structure(Some("NoPayload".into()), members);
            b.module_var(
                "no_payload",
                AddressSpace::Workgroup,
                ty,
                Attributes::default(),
            )
        });
        perform(b, &dialect::DISPATCH_MESH, &[x, y, z, payload]);
        Ok(())
    }
}
