//! The content of an image.

use orchil_core_ir::{Dimension, Image};

/// The bytes of one texel.
const TEXEL_SIZE: u64 = 16;

/// Texels of four 32-bit channels, which an image reads as its own scalar type. The format plays
/// no part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    size: [u32; 3],
    planes: u32,
    bytes: Vec<u8>,
}

impl Texture {
    /// A texture whose channels have the bits that `channel` gives, one after another.
    ///
    /// `size` is the width, the height, and the depth or the number of layers; a cube has six
    /// layers. `planes` is the number of mip levels, or of samples. Each plane has room for the
    /// whole size, and a smaller level uses the corner at the origin.
    pub fn new(size: [u32; 3], planes: u32, channel: impl FnMut() -> u32) -> Self {
        let (size, planes) = (size.map(|axis| axis.max(1)), planes.max(1));
        let channels = (size.iter()).fold(4 * planes as usize, |all, &axis| all * axis as usize);
        let channels = std::iter::repeat_with(channel).take(channels);
        Self {
            size,
            planes,
            bytes: channels.flat_map(u32::to_le_bytes).collect(),
        }
    }

    /// The width, the height, and the depth or the number of layers.
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    /// The number of mip levels, or of samples.
    pub fn planes(&self) -> u32 {
        self.planes
    }

    /// The channels as little-endian bytes. The x axis varies fastest, and the plane slowest.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape {
            size: self.size,
            planes: self.planes,
        }
    }
}

/// A texture without its content.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    size: [u32; 3],
    pub(crate) planes: u32,
}

impl Shape {
    /// The size of a mip level, or of a sample's plane.
    pub(crate) fn size_of(self, image: Image, plane: u32) -> [u32; 3] {
        let level = if image.multisampled { 0 } else { plane };
        let shrink = |axis: u32| axis.checked_shr(level).unwrap_or(0).max(1);
        let [width, height, depth] = self.size;
        match image.dimension {
            Dimension::D3 => self.size.map(shrink),
            _ => [shrink(width), shrink(height), depth],
        }
    }

    /// The byte offset of a texel, if there is such a texel.
    pub(crate) fn offset(self, image: Image, position: [i64; 3], plane: i64) -> Option<u64> {
        let plane = u32::try_from(plane).ok().filter(|&it| it < self.planes)?;
        let limits = self.size_of(image, plane);
        let mut index = u64::from(plane);
        for axis in (0..3).rev() {
            let along = u32::try_from(position[axis]).ok();
            let along = along.filter(|&it| it < limits[axis])?;
            index = index * u64::from(self.size[axis]) + u64::from(along);
        }
        Some(index * TEXEL_SIZE)
    }
}
