//! Each entry point's inputs and outputs, whether they are variables or in its signature, and the
//! kinds of memory that it reaches.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, Builtin, EntryPoint, FunctionId, Interpolation,
    Module, Permissions, ReferencedModuleVars, Stage, Type, TypeId, Types, ValueId,
};
use smallvec::SmallVec;

use crate::error::{Checked, Site, require};
use crate::locations::{Cursor, Locations};
use crate::stages::{self, CONTROL, FRAGMENT, MAKE_VERTICES, Stages, TAKE_VERTICES, VERTEX};
use crate::{Fault, builtins, variables};

/// An entry point has at most one variable in each of these.
const SINGLE_SPACES: [AddressSpace; 6] = [
    AddressSpace::PushConstant,
    AddressSpace::TaskPayload,
    AddressSpace::IncomingRayPayload,
    AddressSpace::IncomingCallableData,
    AddressSpace::HitAttribute,
    AddressSpace::ShaderRecord,
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Input,
    Output,
}

/// The inputs or the outputs of one entry point, as far as they have been seen.
struct Side<'m> {
    types: &'m Types,
    stage: Stage,
    direction: Direction,
    permissions: Permissions,
    locations: Locations,
    /// Each with its vertex stream, where streams have builtins of their own.
    builtins: SmallVec<[(Builtin, u32); 8]>,
}

pub(crate) fn check(module: &Module) -> Checked {
    let matters = |var| {
        module.pointer(var).is_some_and(|pointer| {
            let space = pointer.space;
            matches!(space, AddressSpace::Input | AddressSpace::Output)
                || SINGLE_SPACES.contains(&space)
                || stages::of_space(space) != Stages::ALL
        })
    };
    let reached = ReferencedModuleVars::new(module, matters);
    for function in module.functions() {
        if let Some(entry) = &module[function].entry_point
            && let Some(permissions) = entry.modes.permissions()
        {
            entry_point(module, function, entry, permissions, reached.of(function))?;
        }
    }
    Ok(())
}

fn entry_point(
    module: &Module,
    id: FunctionId,
    entry: &EntryPoint,
    permissions: Permissions,
    vars: &[ValueId],
) -> Checked {
    let stage = entry.stage;
    let [mut inputs, mut outputs] = [Direction::Input, Direction::Output].map(|direction| Side {
        types: &module.types,
        stage,
        direction,
        permissions,
        locations: Locations::default(),
        builtins: SmallVec::new(),
    });
    for &param in module.params(id) {
        let attributes = module.attributes(param);
        let is_resource = attributes.binding.is_some() || attributes.supplied.is_some();
        let added = match module.pointer(param) {
            _ if is_resource && permissions.contains(Permissions::RESOURCE_PARAMETERS) => {
                forbid_io_attributes(attributes)
            }
            Some(pointer) if permissions.contains(Permissions::OUTPUT_PARAMETERS) => {
                outputs.add(pointer.pointee, attributes)
            }
            _ => inputs.add(module.ty(param), attributes),
        };
        added.map_err(|fault| fault.at(id))?;
    }
    if module[id].return_type != TypeId::VOID {
        let added = outputs.add(module[id].return_type, &entry.output);
        added.map_err(|fault| fault.at(id))?;
    }

    let mut singles = SmallVec::<[AddressSpace; 6]>::new();
    for &var in vars {
        let Some(pointer) = module.pointer(var) else {
            continue;
        };
        let space = pointer.space;
        let checked = match space {
            AddressSpace::Input => inputs.add(pointer.pointee, module.attributes(var)),
            AddressSpace::Output => outputs.add(pointer.pointee, module.attributes(var)),
            _ if !stages::of_space(space).contains(stage) => {
                Err(Fault::SpaceInStage { space, stage })
            }
            _ => require(!singles.contains(&space), Fault::SecondVariable(space)),
        };
        checked.map_err(|fault| fault.at(module.def(var).map_or(id.into(), Site::Inst)))?;
        if SINGLE_SPACES.contains(&space) {
            singles.push(space);
        }
    }
    Ok(())
}

/// For values that are no input or output.
pub(crate) fn forbid_io_attributes(attributes: &Attributes) -> Result<(), Fault> {
    let misplaced = Fault::MisplacedAttribute;
    require(attributes.builtin.is_none(), misplaced("builtin"))?;
    require(attributes.location.is_none(), misplaced("location"))
}

/// What a member takes from the struct around it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    cursor: Cursor,
    has_location: bool,
}

impl Side<'_> {
    fn add(&mut self, mut ty: TypeId, attributes: &Attributes) -> Result<(), Fault> {
        variables::forbid_resource_attributes(attributes)?;
        if self.is_arrayed(attributes) {
            ty = self.types.as_array(ty).ok_or(Fault::NotArrayed)?.element;
        }
        self.part(ty, attributes, &mut Inherited::default())
    }

    fn permits(&self, permission: Permissions) -> bool {
        self.permissions.contains(permission)
    }

    /// Whether the value has an element for each vertex or primitive.
    fn is_arrayed(&self, attributes: &Attributes) -> bool {
        let is_patch = |one: &Attributes| one.flags.contains(AttributeFlags::PATCH);
        let is_per_vertex = attributes.builtin.is_none_or(builtins::is_per_vertex)
            && !is_patch(attributes)
            && !attributes.members.iter().any(is_patch);
        match (self.direction, self.stage) {
            (Direction::Input, Stage::Fragment) => {
                attributes.interpolation == Some(Interpolation::PerVertex)
                    && attributes.builtin.is_none()
            }
            (Direction::Input, stage) => TAKE_VERTICES.contains(stage) && is_per_vertex,
            (Direction::Output, Stage::Mesh) => true,
            (Direction::Output, _) if self.permits(Permissions::ONE_CONTROL_POINT) => false,
            (Direction::Output, stage) => CONTROL.contains(stage) && is_per_vertex,
        }
    }

    fn part(&mut self, ty: TypeId, given: &Attributes, at: &mut Inherited) -> Result<(), Fault> {
        let types = self.types;
        let ty = match types[ty] {
            Type::Dialect(_, Some(wrapped)) if self.permits(Permissions::WRAPPED_IO) => wrapped,
            _ => ty,
        };
        self.placement_of_attributes(given)?;
        if let Some(builtin) = given.builtin {
            return self.builtin(builtin, ty, at.cursor.bank.stream);
        }
        if given.color.is_some() || given.dialect.iter().any(|one| one.attribute.is_builtin) {
            return Ok(());
        }

        let outer_bank = at.cursor.bank;
        let Cursor { bank, location, .. } = &mut at.cursor;
        *location = given.location.unwrap_or(*location);
        bank.blend_source = given.blend_source.unwrap_or(bank.blend_source);
        bank.stream = given.stream.unwrap_or(bank.stream);
        bank.is_patch |= given.flags.contains(AttributeFlags::PATCH);
        at.has_location |= given.location.is_some();
        at.cursor.component = given.component.unwrap_or(0);

        if types.as_struct(ty).is_some() {
            let may_be_empty = self.permits(Permissions::EMPTY_IO_STRUCTS);
            require(may_be_empty || !types.members(ty).is_empty(), Fault::IoType)?;
            for (index, member) in types.members(ty).iter().enumerate() {
                self.part(member.ty, given.member(index), at)?;
            }
        } else {
            require(at.has_location, Fault::MissingIoAttribute)?;
            let stages = match self.direction {
                Direction::Input => VERTEX.or(TAKE_VERTICES).or(FRAGMENT),
                Direction::Output => MAKE_VERTICES.or(FRAGMENT),
            };
            let has_locations = stages.contains(self.stage);
            require(has_locations, Fault::LocationInStage(self.stage))?;
            self.locations.take(types, ty, &mut at.cursor)?;
        }
        at.cursor.bank = outer_bank;
        Ok(())
    }

    fn placement_of_attributes(&self, given: &Attributes) -> Result<(), Fault> {
        let misplaced = Fault::MisplacedAttribute;
        let is_fragment = |direction| self.stage == Stage::Fragment && self.direction == direction;
        let blends = |source| source < 2 && is_fragment(Direction::Output);
        let fetches = is_fragment(Direction::Input);
        let is_both = given.builtin.is_some() && given.location.is_some();
        require(!is_both, misplaced("location"))?;
        require(
            given.blend_source.is_none_or(blends),
            misplaced("blend_source"),
        )?;
        require(given.color.is_none() || fetches, misplaced("color"))
    }

    fn builtin(&mut self, builtin: Builtin, ty: TypeId, stream: u32) -> Result<(), Fault> {
        let stage = self.stage;
        if let Some(facts) = builtins::facts(builtin) {
            let stages = match self.direction {
                Direction::Input => facts.inputs,
                Direction::Output => facts.outputs,
            };
            let not_in_stage = Fault::BuiltinInStage { builtin, stage };
            require(stages.contains(stage), not_in_stage)?;
            let permitted = builtins::permitted_shape(builtin, self.permissions);
            let fits = facts.shape.admits(self.types, ty)
                || permitted.is_some_and(|shape| shape.admits(self.types, ty));
            require(fits, Fault::BuiltinType(builtin))?;
        }
        let key = match self.permits(Permissions::OUTPUT_PARAMETERS) {
            true => (builtin, stream),
            false => (builtin, 0),
        };
        let may_repeat = matches!(builtin, Builtin::ClipDistance | Builtin::CullDistance)
            && self.permits(Permissions::SPLIT_DISTANCES);
        let is_new = !self.builtins.contains(&key);
        self.builtins.push(key);
        require(is_new || may_repeat, Fault::BuiltinClash(builtin))
    }
}
