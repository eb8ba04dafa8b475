//! What only a fragment shader can do: demotion, derivatives and interpolation.

use orchil_core_ir::{Class, Interpolation, Op, Precision, Scalar, Stage, TypeId};

use super::Generator;
use super::ops::Quality;

impl Generator<'_> {
    pub(super) fn fragment_op(&mut self) {
        let precision = self.random.pick(Precision::ALL);
        let ty = self.lanes(Class::of(Scalar::F32));
        let result = match self.random.below(6) {
            0 => {
                self.publish_checksum();
                let condition = self.value(TypeId::BOOL);
                self.b().when(condition, |b| _ = b.effect(Op::Demote, &[]));
                return;
            }
            1 => self.b().is_helper(),
            2 => {
                let op = self
                    .random
                    .pick(&[Op::Dpdx, Op::Dpdy, Op::Fwidth].map(|op| op(precision)));
                let value = self.value(ty);
                self.b().op(op, &[value])
            }
            _ => return self.interpolate(),
        };
        self.keep(result);
    }

    fn interpolate(&mut self) {
        let mut inputs = self
            .stages
            .entry(Stage::Fragment)
            .or_default()
            .inputs
            .clone();
        inputs.retain(|&var| {
            let (ty, attributes) = (self.pointee(var), self.module.attributes(var));
            Class::FLOAT.matches(ty, ty.width())
                && attributes.location.is_some()
                && attributes.interpolation != Some(Interpolation::Flat)
        });
        let Some(input) = self.random.choose(&inputs) else {
            return;
        };
        let result = match self.random.below(3) {
            0 => self.b().interpolate_at_centroid(input),
            1 => self.b().interpolate_at_sample(input, 0),
            _ => {
                let offset = self.module.number(TypeId::vector(Scalar::F32, 2), 0.25);
                self.b().interpolate_at_offset(input, offset)
            }
        };
        self.finish(result, Quality::Tame);
    }
}
