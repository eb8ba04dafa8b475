//! A scene's images as Direct3D addresses them.

use anyhow::{Context, Result, ensure};

use super::number::{Number, Scalar};
use super::program::Value;
use super::resources::{Class, Handle, Place};
use crate::lavapipe::job::{Dimension, Format, Shape};
use crate::lavapipe::texels::{CUBE_FACES, Texel};

pub(super) struct Texture {
    pub(super) shape: Shape,
    pub(super) format: Format,
    pub(super) class: Class,
}

impl Texture {
    /// A writable view has one level, and a multisampled image has a sample in the level's place.
    fn level(&self, argument: &Value) -> Result<u32> {
        let has_levels = self.class == Class::ReadOnly && !self.shape.multisampled;
        Ok(if has_levels {
            argument.bits()? as u32
        } else {
            0
        })
    }

    fn place(&self, texel: Texel) -> Result<Place> {
        Ok(Place {
            offset: texel
                .offset(self.shape, self.format)
                .context("no such texel")?,
            components: self.format.channels.count(),
        })
    }

    pub(super) fn texel(
        &self,
        coordinates: &[Value],
        offsets: &[Value],
        level: &Value,
    ) -> Result<Place> {
        let is_line = self.shape.dimension == Dimension::One;
        let axis = |index: usize| -> Result<u32> {
            // An offset that the shader does not give is undefined, and far out of range.
            let offset = offsets
                .get(index)
                .map_or(Ok(0.into()), Value::number)?
                .signed();
            let offset = if (-8..8).contains(&offset) { offset } else { 0 };
            Ok((coordinates[index].number()?.signed() + offset) as u32)
        };
        let has_slices = self.shape.extent(0)[2] > 1;
        self.place(Texel {
            x: axis(0)?,
            y: if is_line { 0 } else { axis(1)? },
            slice: if has_slices {
                axis(2 - usize::from(is_line))?
            } else {
                0
            },
            level: self.level(level)?,
            sample: if self.shape.multisampled {
                level.bits()? as u32
            } else {
                0
            },
        })
    }

    /// The sizes that the shape has, and in the last place the number of levels or samples.
    pub(super) fn dimensions(&self, level: &Value) -> Result<[u32; 4]> {
        let [width, height, slices] = self.shape.extent(self.level(level)?);
        let last = self.shape.levels() * self.shape.samples();
        Ok(match (self.shape.dimension, self.class) {
            (Dimension::One, _) => [width, slices, 0, last],
            (Dimension::Cube, Class::ReadOnly) => [width, height, slices / CUBE_FACES, last],
            _ => [width, height, slices, last],
        })
    }

    /// Filters as a scene's samplers do: all repeat, and those at odd indices mirror along `u`.
    pub(super) fn sample(
        &self,
        memory: &[u8],
        sampler: Handle,
        at: [f64; 2],
        level: f64,
    ) -> Result<[Number; 4]> {
        let is_plain = self.shape.dimension == Dimension::Two && !self.shape.arrayed;
        ensure!(
            is_plain && level.fract() == 0.0,
            "only one level of a 2D image can be sampled"
        );
        let level = level as u32;
        let side = self.shape.extent(level)[0];
        let [across, down] = at.map(|coordinate| {
            let place = coordinate * f64::from(side) - 0.5;
            let (first, weight) = (place.floor() as i64, place - place.floor());
            [(first, 1.0 - weight), (first + 1, weight)]
        });
        let wrap = |index: i64, mirrors: bool| {
            let index = index.rem_euclid(i64::from(2 * side)) as u32;
            if mirrors {
                index.min(2 * side - 1 - index)
            } else {
                index % side
            }
        };
        let mut sum = [0.0; 4];
        for (x, x_weight) in across {
            for (y, y_weight) in down {
                let place = self.place(Texel {
                    x: wrap(x, sampler.element % 2 == 1),
                    y: wrap(y, false),
                    level,
                    ..Texel::default()
                })?;
                for (sum, channel) in sum.iter_mut().zip(place.load(memory, Scalar::Float)) {
                    *sum += x_weight * y_weight * channel.float();
                }
            }
        }
        Ok(sum.map(|channel| Scalar::Float.rounded(channel)))
    }
}
