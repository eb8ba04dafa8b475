//! The input and output variables of each stage, which its entry points share.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, Builtin, Class, FunctionId, Interpolation, Member,
    Sampling, Scalar, Stage, TypeId, Types, ValueId,
};

use super::Generator;
use crate::{Inputs, Interface, Port};

/// The scalars that all targets pass at a location as they are.
const PASSED: Class = Class::of(Scalar::F32)
    .union(Class::of(Scalar::I32))
    .union(Class::of(Scalar::U32))
    .union(Class::of(Scalar::F16))
    .union(Class::of(Scalar::I16))
    .union(Class::of(Scalar::U16));
const VEC4F: TypeId = TypeId::vector(Scalar::F32, 4);

#[derive(Default)]
pub(super) struct StageVariables {
    pub(super) inputs: Vec<ValueId>,
    pub(super) outputs: Vec<ValueId>,
}

/// One direction of one stage, while its variables are being declared.
struct Side {
    stage: Stage,
    space: AddressSpace,
    next_location: u32,
}

impl Side {
    /// Whether values pass here between the vertex and the fragment stage.
    fn is_varying(&self) -> bool {
        (self.stage == Stage::Vertex) == (self.space == AddressSpace::Output)
    }
}

fn locations(types: &Types, ty: TypeId) -> u32 {
    let parts = (0..types.element_count(ty).unwrap_or(0)).filter_map(|it| types.element(ty, it));
    match ty.lanes() {
        Some(_) => 1,
        None => parts.map(|part| locations(types, part)).sum(),
    }
}

fn holds_integers(types: &Types, ty: TypeId) -> bool {
    types.scalar(ty).is_some_and(Scalar::is_integer)
        || types.parts(ty).any(|part| holds_integers(types, part))
}

impl Generator<'_> {
    pub(super) fn declare_stage_variables(&mut self, stages: &[Stage]) {
        // One struct is an output of vertex shaders and an input of fragment shaders.
        let inner = self.structure_of(|this| this.lanes(PASSED));
        let varyings = self.structure_of(|this| match this.random.one_in(4) {
            true => inner,
            false => this.located_type(),
        });
        for stage in [Stage::Vertex, Stage::Fragment] {
            if stages.contains(&stage) {
                for space in [AddressSpace::Input, AddressSpace::Output] {
                    let next_location = 0;
                    let side = &mut Side {
                        stage,
                        space,
                        next_location,
                    };
                    self.located_variables(side, varyings);
                    self.builtin_variables(side);
                }
            }
        }
    }

    fn structure_of(&mut self, mut part: impl FnMut(&mut Self) -> TypeId) -> TypeId {
        let count = self.random.between(1, 3);
        let members = (0..count)
            .map(|_| Member::new(self.name(), part(self)))
            .collect();
        self.module
            .types
            .structure(Some("Varyings".into()), members)
    }

    fn located_type(&mut self) -> TypeId {
        let lanes = self.lanes(PASSED);
        match self.random.below(6) {
            0 => self.module.types.array(lanes, 2),
            1 => TypeId::matrix(Scalar::F32, 2, self.vector_width()),
            _ => lanes,
        }
    }

    fn declare(&mut self, side: &Side, ty: TypeId, attributes: Attributes) {
        // A reader drops the members of the per-vertex block that no instruction writes.
        let is_block = attributes.flags.contains(AttributeFlags::BLOCK);
        let name = self.name();
        let var = self.b().module_var(name, side.space, ty, attributes);
        if let Some(inst) = self.module.def(var)
            && side.space == AddressSpace::Output
            && !is_block
            && self.random.one_in(4)
        {
            let initial = self.constant(ty);
            self.module.push_operand(inst, initial);
        }
        let variables = self.stages.entry(side.stage).or_default();
        match side.space {
            AddressSpace::Input => variables.inputs.push(var),
            _ => variables.outputs.push(var),
        }
    }

    fn interpolation(&mut self, side: &Side, ty: TypeId) -> Attributes {
        let mut attributes = Attributes::default();
        if !side.is_varying() {
            return attributes;
        }
        if holds_integers(&self.module.types, ty) || self.random.one_in(5) {
            attributes.interpolation = Some(Interpolation::Flat);
        } else {
            attributes.interpolation = self
                .random
                .pick(&[None, Some(Interpolation::NoPerspective)]);
            attributes.sampling =
                (self.random).pick(&[None, None, Some(Sampling::Centroid), Some(Sampling::Sample)]);
        }
        attributes
    }

    fn located_variables(&mut self, side: &mut Side, varyings: TypeId) {
        for _ in 0..self.random.below(3) {
            side.next_location += self.random.below(2);
            let is_color = side.stage == Stage::Fragment && !side.is_varying();
            let ty = if is_color {
                self.lanes(PASSED)
            } else {
                self.located_type()
            };
            let mut attributes = self.interpolation(side, ty);
            attributes.location = Some(side.next_location);
            side.next_location += locations(&self.module.types, ty);
            self.declare(side, ty, attributes.clone());
            if ty.lanes().is_some() && ty.width() <= 2 && self.random.one_in(2) {
                attributes.component = Some(2);
                self.declare(side, ty, attributes);
            }
        }
        if side.is_varying() && self.random.one_in(2) {
            let mut attributes = Attributes::location(side.next_location);
            let is_flat_as_a_whole = self.random.one_in(3);
            attributes.interpolation = is_flat_as_a_whole.then_some(Interpolation::Flat);
            for member in self.module.types.members(varyings).to_vec() {
                let mut own = match is_flat_as_a_whole {
                    true => Attributes::default(),
                    false => self.interpolation(side, member.ty),
                };
                if self.random.one_in(4) {
                    side.next_location += 1;
                    own.location = Some(side.next_location);
                }
                side.next_location += locations(&self.module.types, member.ty);
                attributes.members.push(own);
            }
            self.declare(side, varyings, attributes);
        }
    }

    fn builtin_variables(&mut self, side: &Side) {
        let integer = self.random.pick(&[TypeId::I32, TypeId::U32]);
        let mask = self.module.types.array(integer, 1);
        let optional = match (side.stage, side.space) {
            (Stage::Vertex, AddressSpace::Output) => return self.vertex_builtins(side),
            (Stage::Vertex, _) => {
                vec![
                    (Builtin::VertexIndex, integer),
                    (Builtin::InstanceIndex, integer),
                ]
            }
            (_, AddressSpace::Input) => vec![
                (Builtin::Position, VEC4F),
                (Builtin::FrontFacing, TypeId::BOOL),
                (Builtin::SampleMask, mask),
            ],
            _ => vec![
                (Builtin::FragDepth, TypeId::F32),
                (Builtin::SampleMask, mask),
            ],
        };
        for (builtin, ty) in optional {
            if self.random.one_in(3) {
                self.declare(side, ty, Attributes::builtin(builtin));
            }
        }
    }

    fn vertex_builtins(&mut self, side: &Side) {
        if self.random.one_in(2) {
            return self.declare(side, VEC4F, Attributes::builtin(Builtin::Position));
        }
        let distances = self
            .module
            .types
            .array(TypeId::F32, self.random.between(1, 6));
        let members = vec![
            Member::new("position", VEC4F),
            Member::new("clip", distances),
        ];
        let block = self
            .module
            .types
            .structure(Some("PerVertex".into()), members);
        let builtins = [Builtin::Position, Builtin::ClipDistance].map(Attributes::builtin);
        let mut attributes = Attributes::of_members(builtins.into());
        attributes.flags |= AttributeFlags::BLOCK;
        self.declare(side, block, attributes);
    }

    /// Gives each output without an initial value its first, since it may be read.
    pub(super) fn write_outputs(&mut self, stage: Stage) {
        for output in self.stages.entry(stage).or_default().outputs.clone() {
            let is_bare = |inst| self.module.operands(inst).is_empty();
            if self.module.def(output).is_some_and(is_bare) {
                self.store_any(output);
            }
        }
    }

    pub(super) fn compute_builtin(&mut self, entry: FunctionId, builtin: Builtin) -> ValueId {
        use Builtin::*;
        let width = match builtin {
            WorkgroupId | GlobalInvocationId | LocalInvocationId | NumWorkgroups => 3,
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => 4,
            _ => 1,
        };
        let (ty, attributes) = (
            TypeId::vector(Scalar::U32, width),
            Attributes::builtin(builtin),
        );
        if !self.config.builtin_variables {
            let parameter = self.module.add_param(entry, ty);
            self.module.set_attributes(parameter, attributes);
            return parameter;
        }
        let is_wanted = |&var: &ValueId| self.module.attributes(var).builtin == Some(builtin);
        let declared = self.module.module_vars().find(is_wanted);
        let var = declared.unwrap_or_else(|| {
            self.b()
                .module_var(builtin.name(), AddressSpace::Input, ty, attributes)
        });
        self.b().load(var)
    }

    pub(super) fn inputs_for(&mut self, entry: FunctionId) -> Inputs {
        let mut inputs = self.inputs.clone();
        for terminal in Interface::of(&self.module, entry).inputs {
            let bits = match terminal.port {
                // The centre of a pixel.
                Port::Builtin {
                    builtin: Builtin::Position,
                    index: 0 | 1,
                } => (self.random.below(4) as f32 + 0.5).to_bits().into(),
                // Some targets give the reciprocal, which must be exact too.
                Port::Builtin {
                    builtin: Builtin::Position,
                    index: 3,
                } => 2f32.to_bits().into(),
                // A shader that runs for each sample sees only that sample's bit. Here it is the first.
                Port::Builtin {
                    builtin: Builtin::SampleMask,
                    ..
                } => 1,
                _ => self.random.scalar(terminal.scalar),
            };
            inputs.ports.insert(terminal.port, bits);
        }
        inputs
    }
}
