//! The attributes of inputs and outputs.

use orchil_core_ir::{
    AttributeFlags, Attributes, Builtin, DepthMode, Interpolation, ModeFlags, Sampling, Scalar,
    Stage, TypeId,
};
use orchil_core_transform::shader_io::Direction;

use super::Printer;
use crate::builtins;
use crate::dialect::CLIP_VARYING;

impl Printer<'_> {
    /// Prints the attributes of one input or output of type `ty`, with a space before them.
    pub(super) fn io_attributes(&mut self, io: &Attributes, direction: Direction, ty: TypeId) {
        let stage = self.stage();
        self.code.push(" [[");
        if let Some(builtin) = io.builtin {
            self.builtin(builtin, io, direction);
        } else if let Some(color) = io.color {
            self.code.push("color(").integer(color).push(")");
        } else if let Some(index) = io.dialect_value(&CLIP_VARYING) {
            self.code.push("user(clip").integer(index).push(")");
        } else {
            let code = &mut self.code;
            code.push(match (stage, direction) {
                (Stage::Vertex, Direction::Input) => "attribute(",
                (Stage::Fragment, Direction::Output) => "color(",
                _ => "user(locn",
            });
            code.integer(io.location.unwrap_or(0));
            if let Some(component) = io.component {
                code.push("_").integer(component);
            }
            code.push(")");
            if let Some(source) = io.blend_source {
                code.push(", index(").integer(source).push(")");
            }
            if let (Stage::Fragment, Direction::Input, Some(lanes)) = (stage, direction, ty.lanes())
            {
                code.push(interpolation(io, lanes.scalar));
            }
        }
        self.code.push("]]");
    }

    fn builtin(&mut self, builtin: Builtin, io: &Attributes, direction: Direction) {
        let attribute = builtins::attribute(builtin, self.stage(), direction);
        self.code
            .push(attribute.map_or(builtin.name(), |it| it.text));
        let qualifier = match (builtin, direction) {
            (Builtin::FragDepth, _) => match self.signature().and_then(|it| it.modes.depth) {
                Some(DepthMode::Greater) => "(greater)",
                Some(DepthMode::Less) => "(less)",
                _ => "(any)",
            },
            (Builtin::Position, Direction::Output)
                if io.flags.contains(AttributeFlags::INVARIANT) =>
            {
                ", invariant"
            }
            (Builtin::SampleMask, Direction::Input)
                if self.has_mode(ModeFlags::POST_DEPTH_COVERAGE) =>
            {
                ", post_depth_coverage"
            }
            _ => "",
        };
        self.code.push(qualifier);
    }
}

fn interpolation(io: &Attributes, scalar: Scalar) -> &'static str {
    match (io.interpolation, io.sampling) {
        _ if !scalar.is_float() || io.flags.contains(AttributeFlags::PER_PRIMITIVE) => ", flat",
        (Some(Interpolation::Flat), _) => ", flat",
        (None, None) => "",
        (None, Some(Sampling::Centroid)) => ", centroid_perspective",
        (None, Some(_)) => ", sample_perspective",
        (_, None) => ", center_no_perspective",
        (_, Some(Sampling::Centroid)) => ", centroid_no_perspective",
        (_, Some(_)) => ", sample_no_perspective",
    }
}
