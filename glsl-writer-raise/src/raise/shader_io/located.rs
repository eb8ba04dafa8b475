//! Declares the inputs or the outputs that have locations, so that neighbouring stages link.
//!
//! OpenGL wants both sides of a varying to have the same type and, in most versions, the same
//! interpolation. Vulkan wants neither. Where varyings link by name, each location is therefore a
//! vector of four. Elsewhere a linked stage settles what differs.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Builder, Interpolation, Scalar, Stage, TypeId, Types, ValueId,
};
use orchil_core_transform::shader_io::{Io, LocationLayout, LocationType, StageInterface, Varying};

use super::is_varying;
use crate::Options;
use crate::dialect::features::COMPONENTS;
use crate::dialect::{BY_NAME, mark};

/// One side of a stage.
#[derive(Clone, Copy)]
pub(super) struct Side<'o> {
    pub stage: Stage,
    pub space: AddressSpace,
    pub options: &'o Options,
}

impl<'o> Side<'o> {
    fn is_by_name(self) -> bool {
        is_varying(self.stage, self.space) && self.options.language.links_by_name()
    }

    /// One vector for each location, if `ios` cannot be declared as they are.
    pub(super) fn layout(self, types: &Types, ios: &[Io]) -> Option<LocationLayout> {
        let version = self.options.language.version;
        let is_attribute = self.stage == Stage::Vertex && self.space == AddressSpace::Input;
        let is_control_point = matches!(
            (self.stage, self.space),
            (Stage::TessControl, AddressSpace::Output)
                | (Stage::TessEvaluation, AddressSpace::Input)
        );
        let needs_layout = |io: &Io| {
            let takes_no_arrays =
                version.is_es() && (is_attribute || (is_control_point && io.vertices.is_some()));
            let array = types
                .as_array(io.ty)
                .filter(|_| io.attributes.location.is_some());
            (io.attributes.component > Some(0) && !version.has(&COMPONENTS))
                || array
                    .is_some_and(|array| types.as_array(array.element).is_some() || takes_no_arrays)
        };
        let location_type = match self.is_by_name() {
            true => LocationType::Full,
            false => ios
                .iter()
                .any(needs_layout)
                .then_some(LocationType::Narrowest)?,
        };
        Some(LocationLayout::new(
            types,
            ios.iter().enumerate(),
            location_type,
        ))
    }

    /// What the linked stage on this side has at the place of `io`.
    fn counterpart(self, io: &Io) -> Option<(Stage, Option<&'o Varying>)> {
        let linked = &self.options.io.linked;
        let (other, varyings) = match self.space {
            AddressSpace::Input => {
                StageInterface::before(linked, self.stage).map(|it| (it, &it.outputs))
            }
            _ => StageInterface::after(linked, self.stage).map(|it| (it, &it.inputs)),
        }?;
        let is_there = |varying: &&Varying| {
            Some(varying.location) == io.attributes.location
                && varying.is_patch() == io.attributes.flags.contains(AttributeFlags::PATCH)
                && (self.is_by_name() || varying.component == io.attributes.component.unwrap_or(0))
        };
        Some((other.stage, varyings.iter().find(is_there)))
    }

    /// Declares the variable of an input or output. An input may get the wider type of the output
    /// that feeds it.
    pub(super) fn declare(self, b: &mut Builder<'_>, io: &Io) -> ValueId {
        let (mut name, mut ty, mut attributes) = (io.name.clone(), io.ty, io.attributes.clone());
        let (neighbour, counterpart) = self.counterpart(io).unzip();
        match counterpart.flatten() {
            Some(read) if self.space == AddressSpace::Output => {
                let is_interpolated = neighbour == Some(Stage::Fragment);
                let interpolation = read
                    .interpolation
                    .filter(|&it| it != Interpolation::PerVertex);
                attributes.interpolation = interpolation.filter(|_| is_interpolated);
                attributes.sampling = read.sampling.filter(|_| is_interpolated);
            }
            Some(written) if !self.is_by_name() && io.vertices.is_none() => {
                let fits = |own| written.ty.width >= ty.width() && written.ty.scalar.bits() == own;
                if ty
                    .lanes()
                    .is_some_and(|own| own.scalar.bits() == 32 && fits(32))
                {
                    ty = TypeId::vector(written.ty.scalar, written.ty.width);
                }
            }
            _ => {}
        }
        let scalar = b.module.types.scalar(b.module.types.innermost(ty));
        let is_patch = attributes.flags.contains(AttributeFlags::PATCH);
        if !is_varying(self.stage, self.space) || is_patch {
            (attributes.interpolation, attributes.sampling) = (None, None);
        } else if scalar.is_some_and(|it| !it.is_float() || it == Scalar::F64)
            && attributes.interpolation != Some(Interpolation::PerVertex)
        {
            attributes.interpolation = Some(Interpolation::Flat);
        }
        if self.is_by_name() {
            let (prefix, location) = (self.prefix(neighbour, is_patch), attributes.location);
            name = format!("{prefix}location_{}", location.unwrap_or(0)).into();
            mark(&mut attributes, &BY_NAME);
        }
        let ty = io
            .vertices
            .map_or(ty, |count| b.module.types.array(ty, count));
        b.module_var(name, self.space, ty, attributes)
    }

    /// A stage's inputs and outputs cannot share names, so two of the stages in the middle of the
    /// pipeline put a prefix on their outputs.
    fn prefix(self, neighbour: Option<Stage>, is_patch: bool) -> &'static str {
        let writer = match (self.space, self.stage) {
            (AddressSpace::Output, stage) => Some(stage),
            (_, Stage::TessEvaluation) => Some(Stage::TessControl),
            _ => neighbour,
        };
        match writer {
            _ if is_patch => "patch_",
            Some(Stage::TessControl) => "tesc_",
            Some(Stage::Geometry) => "geom_",
            _ => "",
        }
    }
}
