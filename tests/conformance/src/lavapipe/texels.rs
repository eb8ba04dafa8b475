//! The sizes of a job's images, and where lavapipe keeps each texel in their memory.

use super::job::{Channels, Dimension, Format, IMAGE_SIDE, Shape};

pub(crate) const CUBE_FACES: u32 = 6;
const LEVELS: u32 = 4;
const SAMPLES: u32 = 4;
const ARRAY_LAYERS: u32 = 4;
const VOLUME_DEPTH: u32 = 8;

/// Each row starts at a multiple of this many bytes.
pub(crate) const ROW_ALIGNMENT: usize = 64;

impl Channels {
    pub(crate) fn count(self) -> usize {
        1 << self as usize
    }
}

impl Format {
    /// The bytes of a texel.
    pub(crate) fn size(self) -> usize {
        self.channels.count() * size_of::<u32>()
    }
}

impl Shape {
    pub(crate) fn levels(self) -> u32 {
        if self.multisampled { 1 } else { LEVELS }
    }

    pub(crate) fn samples(self) -> u32 {
        if self.multisampled { SAMPLES } else { 1 }
    }

    /// The width, the height and the number of slices of a level. Slices are depths, layers or faces.
    pub(crate) fn extent(self, level: u32) -> [u32; 3] {
        let side = IMAGE_SIDE >> level;
        let layers = if self.arrayed { ARRAY_LAYERS } else { 1 };
        match self.dimension {
            Dimension::One => [side, 1, layers],
            Dimension::Two => [side, side, layers],
            Dimension::Three => [side, side, VOLUME_DEPTH >> level],
            Dimension::Cube => [side, side, layers * CUBE_FACES],
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Texel {
    pub(crate) x: u32,
    pub(crate) y: u32,
    pub(crate) slice: u32,
    pub(crate) level: u32,
    pub(crate) sample: u32,
}

impl Texel {
    /// Its first byte, if the image has such a texel. Rows make slices, slices make levels, and each
    /// sample has all levels.
    pub(crate) fn offset(self, shape: Shape, format: Format) -> Option<usize> {
        let row = |level| {
            (shape.extent(level)[0] as usize * format.size()).next_multiple_of(ROW_ALIGNMENT)
        };
        let size = |level| row(level) * shape.extent(level)[1..].iter().product::<u32>() as usize;
        let before = |level| (0..level).map(size).sum::<usize>();
        let [width, height, slices] = shape.extent(self.level.min(LEVELS));
        let places = [self.x, self.y, self.slice, self.level, self.sample];
        let ends = [width, height, slices, shape.levels(), shape.samples()];
        places
            .iter()
            .zip(ends)
            .all(|(&place, end)| place < end)
            .then(|| {
                before(shape.levels()) * self.sample as usize
                    + before(self.level)
                    + row(self.level) * (self.slice * height + self.y) as usize
                    + format.size() * self.x as usize
            })
    }
}
