//! Chooses the builtin members of a signature.

use orchil_core_ir::{
    AttributeFlags, Attributes, Builtin, Interpolation, ModeFlags, Name, Primitive, Scalar, Stage,
    TypeId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{Direction, Io, StageInterface};
use smallvec::{SmallVec, smallvec};

use super::fields::{Chooser, takes_vertices};
use super::layout::{Field, Group};
use super::parameters::LAST_STREAM;
use super::tessellation::Domain;
use crate::dialect::signature::{PATCH_CONSTANTS, SystemValue, mode};

const DISTANCES: u32 = 8;

/// What a stage hands to the rasteriser besides its position and distances, and the builtin as
/// which a fragment shader reads it. They are in the order of the signature.
const HANDED_ON: [(Builtin, Builtin); 4] = [
    (Builtin::Layer, Builtin::Layer),
    (Builtin::ViewportIndex, Builtin::ViewportIndex),
    (Builtin::PrimitiveShadingRate, Builtin::ShadingRate),
    (Builtin::PrimitiveId, Builtin::PrimitiveId),
];

impl<'c> Chooser<'c> {
    pub(super) fn add_builtins(&mut self) -> Result<(), Error> {
        for io in self.ios {
            let Some(builtin) = io.attributes.builtin else {
                continue;
            };
            let Some(value) = SystemValue::of(builtin, self.entry.stage) else {
                continue;
            };
            if value.ty != TypeId::VOID && self.is_provided(builtin) && !self.is_too_late(builtin) {
                self.push(builtin, value.ty, self.group_of(io));
            }
        }
        self.add_tessellation();

        let mut distances = [Builtin::ClipDistance, Builtin::CullDistance].map(|builtin| {
            let own = self.own(builtin);
            own.map_or(0, |io| self.types.element_count(io.ty).unwrap_or(0))
        });
        if self.direction == Direction::Input {
            self.line_up_with_writer(&mut distances);
        }
        self.add_distances(distances)?;
        self.fill_empty_vertices();
        Ok(())
    }

    /// HLSL has no vertex without members, and the rasteriser wants a position.
    fn fill_empty_vertices(&mut self) {
        let groups: SmallVec<[Group; 4]> = match (self.entry.stage, self.direction) {
            (Stage::Mesh, Direction::Output) => smallvec![Group::Vertices],
            (Stage::Geometry, Direction::Output) => {
                let streams = self.ios.iter().filter_map(|io| io.attributes.stream);
                let last = streams.max().unwrap_or(0).min(LAST_STREAM);
                (0..=last).map(Group::Stream).collect()
            }
            _ => return,
        };
        for group in groups {
            if self.fields.iter().all(|field| field.group != group) {
                self.push(Builtin::Position, TypeId::vector(Scalar::F32, 4), group);
            }
        }
    }

    fn own(&self, builtin: Builtin) -> Option<&'c Io> {
        self.ios.iter().find(|io| io.is(builtin))
    }

    /// Whether an output is for a test that has run before the shader. Vulkan ignores it then.
    fn is_too_late(&self, builtin: Builtin) -> bool {
        matches!(builtin, Builtin::FragDepth | Builtin::FragStencilRef)
            && (self.entry.modes.flags).contains(ModeFlags::EARLY_FRAGMENT_TESTS)
    }

    /// Whether a builtin has a source. One that has none is read as zero.
    fn is_provided(&self, builtin: Builtin) -> bool {
        let needs_writer = match builtin {
            Builtin::Position => self.entry.stage != Stage::Fragment,
            _ => matches!(builtin, Builtin::Layer | Builtin::ViewportIndex),
        };
        let is_written = |writer: &StageInterface| writer.length_of(builtin, Direction::Output) > 0;
        self.direction == Direction::Output || !needs_writer || self.partner.is_none_or(is_written)
    }

    /// Whether the rasteriser makes up an input that the linked stage does not hand on.
    fn is_generated(&self, builtin: Builtin) -> bool {
        let source = HANDED_ON.iter().find(|&&(_, input)| input == builtin);
        match (source, self.partner) {
            (Some(&(output, _)), Some(writer)) if self.entry.stage == Stage::Fragment => {
                writer.length_of(output, Direction::Output) == 0
            }
            _ => false,
        }
    }

    /// Adds a builtin, under the shader's name for it if it has one.
    fn push(&mut self, builtin: Builtin, ty: TypeId, group: Group) {
        let own = self.own(builtin);
        let mut attributes = Attributes::builtin(builtin);
        attributes.flags =
            own.map_or(attributes.flags, |io| io.attributes.flags) & AttributeFlags::INVARIANT;
        if matches!(
            builtin,
            Builtin::BaryCoord | Builtin::BaryCoordNoPerspective
        ) {
            attributes.sampling = own.and_then(|io| io.attributes.sampling);
            attributes.interpolation =
                (builtin != Builtin::BaryCoord).then_some(Interpolation::NoPerspective);
        }
        self.fields.push(Field {
            name: own.map_or(Name::new_static(builtin.name()), |io| io.name.clone()),
            ty,
            attributes,
            group,
            is_last: self.is_generated(builtin),
        });
    }

    /// Adds a builtin of the vertices that come in, unless it is there.
    fn require(&mut self, builtin: Builtin) {
        let is_there = self
            .fields
            .iter()
            .any(|one| one.attributes.builtin == Some(builtin));
        if let Some(value) = SystemValue::of(builtin, self.entry.stage).filter(|_| !is_there) {
            self.push(builtin, value.ty, self.vertex_group());
        }
    }

    fn vertex_group(&self) -> Group {
        match self.direction == Direction::Input && takes_vertices(self.entry.stage) {
            true => Group::Vertices,
            false => Group::Plain,
        }
    }

    /// Declares the builtins that the earlier stage puts ahead of those that this one reads.
    fn line_up_with_writer(&mut self, distances: &mut [u32; 2]) {
        let stage = self.entry.stage;
        if stage != Stage::Fragment && !takes_vertices(stage) {
            return;
        }
        let written = |builtin| (self.partner).map(|one| one.length_of(builtin, Direction::Output));
        let last_read = HANDED_ON.iter().rposition(|&(output, input)| {
            let is_generated = matches!(input, Builtin::PrimitiveId | Builtin::ShadingRate);
            let is_written = written(output).map_or(!is_generated, |length| length > 0);
            stage == Stage::Fragment && self.own(input).is_some() && is_written
        });
        if stage == Stage::Fragment && last_read.is_none() && *distances == [0, 0] {
            return;
        }

        let Some(writer) = self.partner else {
            // The parameter for the vertices states their number, so it cannot be left out.
            let has_vertices = self.fields.iter().any(|one| one.group == Group::Vertices);
            let needs_vertices = stage != Stage::TessEvaluation && !has_vertices;
            if stage == Stage::Fragment || needs_vertices || *distances != [0, 0] {
                self.require(Builtin::Position);
            }
            return;
        };
        let length = |builtin| writer.length_of(builtin, Direction::Output);
        *distances = [Builtin::ClipDistance, Builtin::CullDistance].map(length);
        if length(Builtin::Position) > 0 {
            self.require(Builtin::Position);
        }
        for &(output, input) in &HANDED_ON[..last_read.unwrap_or(0)] {
            if length(output) > 0 {
                self.require(input);
            }
        }
    }

    /// Clip distances, then cull distances, fill two registers. A member stays within one.
    fn add_distances(&mut self, [clip, cull]: [u32; 2]) -> Result<(), Error> {
        if clip.saturating_add(cull) > DISTANCES {
            return Err(Error::unsupported(
                format!("a stage with {clip} clip and {cull} cull distances"),
                format!("Direct3D has {DISTANCES} of both together"),
            ));
        }
        let kinds = [
            (Builtin::ClipDistance, 0..clip),
            (Builtin::CullDistance, clip..clip + cull),
        ];
        for (builtin, lanes) in kinds {
            let group = self
                .own(builtin)
                .map_or(self.vertex_group(), |io| self.group_of(io));
            let widths = [0..4, 4..DISTANCES]
                .map(|register| lanes.clone().filter(|lane| register.contains(lane)).count());
            for (index, width) in widths.into_iter().filter(|&width| width > 0).enumerate() {
                self.push(builtin, TypeId::vector(Scalar::F32, width as u8), group);
                if let Some(field) = self.fields.last_mut() {
                    field.name = format!("{}{index}", field.name).into();
                }
            }
        }
        Ok(())
    }

    /// Both sides of the tessellator declare all its factors, whether or not they use them.
    fn add_tessellation(&mut self) {
        let modes = &self.entry.modes;
        let has_factors = match self.direction {
            Direction::Input => self.entry.stage == Stage::TessEvaluation,
            Direction::Output => mode(modes, &PATCH_CONSTANTS).is_some(),
        };
        let Some(domain) = Domain::of(modes).filter(|_| has_factors) else {
            return;
        };
        let outer = self.types.array(TypeId::F32, domain.edges);
        self.push(Builtin::TessLevelOuter, outer, Group::Patch);
        match domain.inside {
            0 => {}
            1 => self.push(Builtin::TessLevelInner, TypeId::F32, Group::Patch),
            count => {
                let inner = self.types.array(TypeId::F32, count);
                self.push(Builtin::TessLevelInner, inner, Group::Patch);
            }
        }
        if self.own(Builtin::TessCoord).is_some() {
            let width = if domain.primitive == Primitive::Triangles {
                3
            } else {
                2
            };
            self.push(
                Builtin::TessCoord,
                TypeId::vector(Scalar::F32, width),
                Group::Alone,
            );
        }
    }
}
