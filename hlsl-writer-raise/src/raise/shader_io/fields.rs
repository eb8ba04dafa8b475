//! Chooses the members of a signature, so that it lines up with those of the linked stages.
//!
//! Direct3D links stages by packed register, not by semantic. So both sides declare exactly the
//! locations that the later stage reads, with the earlier stage's types and the later stage's
//! interpolation, and the later stage repeats the earlier one's builtins.

use orchil_core_ir::{
    AttributeFlags, Attributes, Interpolation, Name, Scalar, Stage, TypeId, Types,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{Direction, EntryInfo, Io, StageInterface, Varying};

use super::lanes::lane_scalar;
use super::layout::{Field, Group, Layout};
use crate::Options;

const REGISTERS: u32 = 32;
const LANES: u32 = 4;
const RENDER_TARGETS: u32 = 8;

/// Chooses the fields of one direction.
pub(super) struct Chooser<'c> {
    pub(super) types: &'c mut Types,
    pub(super) entry: &'c EntryInfo,
    options: &'c Options,
    pub(super) direction: Direction,
    pub(super) ios: &'c [Io],
    /// The linked stage on the other side.
    pub(super) partner: Option<&'c StageInterface>,
    pub(super) fields: Vec<Field>,
}

impl<'c> Chooser<'c> {
    pub(super) fn choose(
        types: &'c mut Types,
        entry: &'c EntryInfo,
        options: &'c Options,
        direction: Direction,
        ios: &'c [Io],
    ) -> Result<Layout, Error> {
        let mut chooser = Self {
            types,
            entry,
            options,
            direction,
            ios,
            partner: match direction {
                Direction::Input => StageInterface::before(&options.io.linked, entry.stage),
                Direction::Output => StageInterface::after(&options.io.linked, entry.stage),
            },
            fields: Vec::with_capacity(ios.len() + 1),
        };
        chooser.add_locations()?;
        chooser.add_builtins()?;
        Ok(Layout::new(chooser.fields))
    }

    fn is(&self, stage: Stage, direction: Direction) -> bool {
        self.entry.stage == stage && self.direction == direction
    }

    pub(super) fn group_of(&self, io: &Io) -> Group {
        let is_patch = io.attributes.flags.contains(AttributeFlags::PATCH);
        match (self.entry.stage, self.direction) {
            (Stage::Mesh, Direction::Output) if io.is_per_primitive() => Group::Primitives,
            (Stage::Mesh, Direction::Output) => Group::Vertices,
            (Stage::Geometry, Direction::Output) => {
                Group::Stream(io.attributes.stream.unwrap_or(0))
            }
            _ if is_patch => Group::Patch,
            (stage, Direction::Input) if takes_vertices(stage) => match io.vertices {
                Some(_) => Group::Vertices,
                // DXC looks for some of these among the parameters only.
                None => Group::Alone,
            },
            _ => Group::Plain,
        }
    }

    fn add_locations(&mut self) -> Result<(), Error> {
        for io in self.ios {
            if io.attributes.color.is_some() {
                self.fields.push(Field {
                    name: io.name.clone(),
                    ty: io.ty,
                    attributes: io.attributes.clone(),
                    group: Group::Plain,
                    is_last: false,
                });
            }
            let varyings = Varying::all_of(self.types, io);
            for (index, varying) in varyings.iter().enumerate() {
                if self.is_needed(varying) {
                    let name = match varyings.len() {
                        1 => io.name.clone(),
                        _ => format!("{}_{index}", io.name).into(),
                    };
                    self.add_varying(io, varying, name)?;
                }
            }
        }
        match self.is(Stage::Vertex, Direction::Input) {
            true => (self.options.stage)
                .check_distinct(self.fields.iter().filter_map(|one| one.attributes.location)),
            false => Ok(()),
        }
    }

    /// The varyings that the partner has at the same location.
    fn counterparts<'v>(&'v self, varying: &'v Varying) -> impl Iterator<Item = &'v Varying> {
        let all = self
            .partner
            .map_or(&[][..], |partner| match self.direction {
                Direction::Input => &partner.outputs,
                Direction::Output => &partner.inputs,
            });
        all.iter()
            .filter(move |other| other.shares_location(varying) && other.stream == varying.stream)
    }

    fn is_needed(&self, varying: &Varying) -> bool {
        if self.direction == Direction::Input || self.entry.stage == Stage::Fragment {
            return true;
        }
        let kept = self.options.io.kept_locations.as_ref();
        let is_read = |partner: &StageInterface| {
            varying.stream != 0
                || partner
                    .inputs
                    .iter()
                    .any(|one| one.shares_location(varying))
        };
        kept.is_none_or(|kept| kept.contains(&varying.location)) && self.partner.is_none_or(is_read)
    }

    fn add_varying(&mut self, io: &Io, varying: &Varying, name: Name) -> Result<(), Error> {
        let blend_source = io.attributes.blend_source;
        let (mut scalar, mut width) = (lane_scalar(varying.ty.scalar), varying.components().end);
        if self.direction == Direction::Input {
            for written in self.counterparts(varying) {
                width = width.max(written.components().end);
            }
            let first = self.counterparts(varying).next();
            scalar = first.map_or(scalar, |written| lane_scalar(written.ty.scalar));
        }

        let shared = self
            .fields
            .iter_mut()
            .find(|one| one.holds(varying, blend_source));
        if let Some(field) = shared {
            let scalar_there = self.types.scalar(field.ty).unwrap_or(scalar);
            if scalar_there.bits() != scalar.bits() {
                return Err(Error::unsupported(
                    format!(
                        "numbers of different widths at location {}",
                        varying.location
                    ),
                    "give them locations of their own",
                ));
            }
            field.ty = TypeId::vector(scalar_there, field.ty.width().max(width as u8));
            field.name = format!("{}_{name}", field.name).into();
            field.attributes.flags |= io.attributes.flags & AttributeFlags::INVARIANT;
            return Ok(());
        }

        self.check_room(io, varying)?;
        let mut attributes = self.interpolation(varying, scalar);
        attributes.location = Some(varying.location);
        attributes.blend_source = blend_source;
        attributes.flags = io.attributes.flags & AttributeFlags::INVARIANT;
        self.fields.push(Field {
            name,
            ty: TypeId::vector(scalar, width as u8),
            attributes,
            group: self.group_of(io),
            is_last: false,
        });
        Ok(())
    }

    fn check_room(&self, io: &Io, varying: &Varying) -> Result<(), Error> {
        let direction = self.direction;
        if self.is(Stage::Fragment, Direction::Output) {
            let is_second_source = io.attributes.blend_source.is_some_and(|source| source > 0);
            if varying.location >= RENDER_TARGETS || is_second_source && varying.location > 0 {
                return Err(Error::unsupported(
                    format!(
                        "the colour output `{}` at location {}",
                        io.name, varying.location
                    ),
                    "Direct3D has eight render targets, and a second blend source for the first",
                ));
            }
        }
        // Narrow values share a register, except on their way into a vertex shader.
        let is_packed = !self.is(Stage::Vertex, Direction::Input);
        let lanes = |width: u32| if is_packed { width } else { LANES };
        let group = self.group_of(io);
        let others = self.fields.iter().filter(|one| one.group == group);
        let taken: u32 = others.map(|one| lanes(one.ty.width().into())).sum();
        match taken + lanes(varying.components().end) <= REGISTERS * LANES {
            true => Ok(()),
            false => Err(Error::unsupported(
                format!("the {direction} `{}`, on top of all the others,", io.name),
                format!("Direct3D has {REGISTERS} registers for a stage's {direction}s"),
            )),
        }
    }

    /// The interpolation of a location. Only values on their way to a fragment shader have any.
    fn interpolation(&self, varying: &Varying, scalar: Scalar) -> Attributes {
        let mut attributes = Attributes::default();
        let deciding = match (self.entry.stage, self.direction, self.partner) {
            (Stage::Fragment, Direction::Input, _) => varying,
            (Stage::Fragment | Stage::TessControl, ..) | (_, Direction::Input, _) => {
                return attributes;
            }
            (.., Some(next)) if next.stage != Stage::Fragment => return attributes,
            _ => self.counterparts(varying).next().unwrap_or(varying),
        };
        let is_flat = !scalar.is_float()
            || deciding.flags.contains(AttributeFlags::PER_PRIMITIVE)
            || matches!(
                deciding.interpolation,
                Some(Interpolation::Flat | Interpolation::PerVertex)
            );
        if is_flat {
            attributes.interpolation = Some(Interpolation::Flat);
        } else {
            attributes.interpolation = deciding.interpolation;
            attributes.sampling = deciding.sampling;
        }
        attributes
    }
}

pub(super) fn takes_vertices(stage: Stage) -> bool {
    matches!(
        stage,
        Stage::TessControl | Stage::TessEvaluation | Stage::Geometry
    )
}
